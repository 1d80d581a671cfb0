package search

import (
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

var everyGame = []*games.Game{othello.Game, checkers.Game, chess.Game, testgames.TicTacToe, kalah.Game, testgames.Gomoku}

func winsAtOnce(c games.Cursor, m games.Move) bool {
	mover := c.Turn()
	c.Push(m)
	defer c.Pop()
	return len(c.Moves()) == 0 && c.Result().Winner == mover
}

func TestASelectiveSearchPlaysLegallyAndNeverMissesAWinInOne(t *testing.T) {
	for _, game := range everyGame {
		e, margins, rng, wins := arbitrary(game, 1000), new(Margins), random.New(1), 0
		for n := 0; n < 12 || wins == 0; n++ {
			o := []Options{{Nodes: 1}, {Nodes: 300}, {Nodes: 600, Threads: 3}, {Time: 20 * time.Microsecond}}[n%4]
			o.Search, o.Depth = Selective, MaxDepth
			s := New(e, o, rng.Uint64())
			s.Margins = margins
			for c := game.WithMaxPlies(150).NewCursor(); len(c.Moves()) > 0; wander(c, rng, 1) {
				before, m := slices.Clone(c.History()), must.Get(s.Move(t.Context(), c))
				canWin := slices.ContainsFunc(c.Moves(), func(m games.Move) bool { return winsAtOnce(c, m) })
				if !slices.Equal(c.History(), before) || !slices.Contains(c.Moves(), m) || canWin && !winsAtOnce(c, m) {
					t.Fatalf("%s after %v, with %+v: it plays %d", game.Name(), before, o, m)
				}
				if canWin {
					wins++
				}
			}
		}
	}
}

func TestWithNothingPrunedTheSelectiveSearchIsMinimax(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, testgames.TicTacToe, testgames.Gomoku} { // in which a position has one depth
		e, rng, margins := arbitrary(game, 50), random.New(1), new(Margins)
		for c := game.NewCursor(); len(c.Moves()) > 0; wander(c, rng, 3) {
			depth := 1 + rng.IntN(int(math.Log(30_000)/math.Log(float64(len(c.Moves())+8))))
			s := New(e, Options{Search: Selective, Depth: depth}, 1)
			s.Margins, s.selective.without = margins, probCuts|freeMoves
			got, want := must.Get(s.Best(t.Context(), c)), must.Get(New(e, Options{Depth: depth}, 1).Best(t.Context(), c))
			if got.Score != want.Score {
				t.Fatalf("%s after %v, at depth %d: got %+v, want %+v", game.Name(), c.History(), depth, got, want)
			}
		}
	}
}

// playAgainst returns the moves of a game, and First's result.
func playAgainst(t *testing.T, game *games.Game, opening uint64, players [2]Player) ([]games.Move, int) {
	c := game.NewCursor()
	for wander(c, random.New(opening), game.OpeningPlies()); len(c.Moves()) > 0; {
		c.Push(must.Get(players[c.Turn()].Move(t.Context(), c)))
	}
	outcome, _ := c.Result().For(games.First)
	return c.History(), outcome
}

func TestWithALimitOfNodesTheGamesRepeat(t *testing.T) {
	for _, game := range everyGame {
		play := func() []games.Move {
			o, e := Options{Search: Selective, Depth: MaxDepth, Nodes: 500}, arbitrary(game, 5)
			first, second := New(e, o, 1), New(e, o, 2)
			second.Margins = first.Margins
			moves, _ := playAgainst(t, game.WithMaxPlies(40), 1, [2]Player{first, second})
			return moves
		}
		if a, b := play(), play(); !slices.Equal(a, b) {
			t.Errorf("%s went %v, and then %v", game.Name(), a, b)
		}
	}
}

func TestTheSelectiveSearchBeatsTheExactOneInAsManyNodes(t *testing.T) {
	margins, lead := new(Margins), 0
	for n := range 200 {
		selective := New(positional, Options{Search: Selective, Depth: MaxDepth, Nodes: 600}, 1)
		selective.Margins = margins
		players := [2]Player{selective, New(positional, Options{Depth: MaxDepth, Nodes: 600}, 1)}
		players[0], players[n%2] = players[n%2], players[0]
		_, outcome := playAgainst(t, checkers.Game, uint64(n/2), players)
		lead += outcome * (1 - n%2*2)
	}
	if lead < 20 {
		t.Errorf("it leads by %d in 200 games", lead)
	}
}

func TestMarginsAreInTheEvaluatorsOwnScale(t *testing.T) {
	var small, large, flat Margins
	small.Measure(othello.Game, counter(othello.Game))
	large.Measure(othello.Game, EvaluatorFunc(func(v games.View) float32 { return 64 * counter(othello.Game)(v) }))
	flat.Measure(testgames.Gomoku, EvaluatorFunc(func(games.View) float32 { return 0 }))
	for depth := 1; depth <= MaxDepth; depth++ {
		a, isKnown := small.at(depth)
		if b, _ := large.at(depth); !isKnown || a.rise+a.fall <= 0 || b != (margin{rise: 64 * a.rise, fall: 64 * a.fall}) {
			t.Errorf("at depth %d the margins are %+v, and at 64 times the scale %+v", depth, a, b)
		}
		if _, isKnown := flat.at(depth); isKnown {
			t.Errorf("an evaluator that says nothing cuts at depth %d", depth)
		}
	}
	if !capturesAreCompulsory(checkers.Game) || capturesAreCompulsory(chess.Game) || capturesAreCompulsory(othello.Game) {
		t.Error("captures are compulsory in checkers alone")
	}
}

func TestAgainstAClockTheEndIsSolved(t *testing.T) {
	c, rng := othello.Game.NewCursor(), random.New(1)
	s := New(counter(othello.Game), Options{Depth: MaxDepth, Time: time.Minute}, 1)
	for range 10 {
		c.Reset()
		wander(c, rng, 50)
		if len(c.Moves()) == 0 {
			continue
		}
		want := must.Get(c.Solve(t.Context(), func(int) {}))
		best, lines := must.Get(s.Best(t.Context(), c)), must.Get(s.Analyze(t.Context(), c)).Lines
		if best.Certainty != Solved || *best.Margin != *want.Margin || *lines[0].Margin != *want.Margin {
			t.Fatalf("after %v: got %+v and %+v, want a margin of %d", c.History(), best, lines, *want.Margin)
		}
		for _, line := range lines {
			c.Push(line.Move)
			if reply := must.Get(Solve(t.Context(), c, nil)); *reply.Margin != -*line.Margin {
				t.Fatalf("after %v: the line has %d, and the reply %d", c.History(), *line.Margin, *reply.Margin)
			}
			c.Pop()
		}
	}
}

func TestTheSolverLeavesALimitOfNodesOrDepthAlone(t *testing.T) {
	c, margins := othello.Game.NewCursor(), new(Margins)
	wander(c, random.New(1), 44)
	for _, o := range []Options{{Depth: MaxDepth, Nodes: 1000}, {Depth: 2}} {
		o.Search, o.Time = Selective, time.Minute
		s := New(counter(othello.Game), o, 1)
		s.Margins = margins
		if best := must.Get(s.Best(t.Context(), c)); best.Certainty == Solved || s.nodes > 1000 {
			t.Errorf("%+v gave %+v after %d nodes", o, best, s.nodes)
		}
	}
}

func TestAnUnfinishedDepthStillChangesTheMove(t *testing.T) {
	c, e, margins := othello.Game.NewCursor(), counter(othello.Game), new(Margins)
	wander(c, random.New(1), 20)
	for nodes := 200; nodes < 20_000; nodes += nodes / 20 {
		var byDepth []Analysis
		s := New(e, Options{Search: Selective, Depth: MaxDepth, Nodes: nodes}, 1)
		s.Margins, s.Watch = margins, func(a Analysis) { byDepth = append(byDepth, a) }
		m, last := must.Get(s.Move(t.Context(), c)), len(byDepth)-1
		if m != byDepth[last].Lines[0].Move {
			t.Fatalf("with %d nodes it plays another move than it last showed", nodes)
		}
		if byDepth[last].Depth == byDepth[last-1].Depth && m != byDepth[last-1].Lines[0].Move {
			return
		}
	}
	t.Error("it always played the move of a whole depth")
}

// BenchmarkThreads gives how many times as fast two threads reach a depth as one. The ceiling is the rate of two
// searches that share nothing, which is below 2 where the two cores are threads of one.
func BenchmarkThreads(b *testing.B) {
	for game, depth := range map[*games.Game]int{othello.Game: 13, checkers.Game: 16} {
		b.Run(game.Name(), func(b *testing.B) {
			e, margins := counter(game), new(Margins)
			margins.Measure(game, e)
			var seconds, nodes [3]float64
			var tables [2]Table // which a game keeps from move to move
			for seed := uint64(0); b.Loop(); seed++ {
				prepare := func(threads int, table *Table) (search func() int) {
					c := game.NewCursor()
					wander(c, random.New(seed), 14)
					s := New(e, Options{Depth: depth, Search: Selective, Threads: threads}, 1)
					s.Margins, s.Table = margins, table
					table.open(s.options, e)
					clear(table.slots)
					return func() int {
						_, _ = s.Move(b.Context(), c)
						return s.nodes
					}
				}
				for kind := range seconds {
					search, another := prepare(1+kind%2, &tables[0]), prepare(1, &tables[1])
					var beside sync.WaitGroup
					began := time.Now()
					if kind == 2 {
						beside.Go(func() { another() })
					}
					nodes[kind] += float64(search())
					beside.Wait()
					seconds[kind] += time.Since(began).Seconds()
				}
			}
			b.ReportMetric(seconds[0]/seconds[1], "times-as-fast")
			b.ReportMetric(nodes[1]/nodes[0], "times-the-nodes")
			b.ReportMetric(2*seconds[0]/seconds[2], "ceiling")
		})
	}
}
