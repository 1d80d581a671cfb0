package search

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/amazons"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

func playouts(nodes int) func(uint64) Player {
	return func(seed uint64) Player { return NewTree(Playouts{}, Options{Nodes: nodes}, seed) }
}

// scoreOf returns a's score against b, with each opening played from both sides.
func scoreOf(t *testing.T, game *games.Game, count uint64, a, b func(seed uint64) Player) (score float64) {
	for n := range count {
		players, sign := [2]Player{a(2 * n), b(2*n + 1)}, 1
		if n%2 == 1 {
			players[0], players[1], sign = players[1], players[0], -1
		}
		_, outcome := playAgainst(t, game, n/2, players)
		score += float64(1+sign*outcome) / 2 / float64(count)
	}
	return score
}

func TestMoreSimulationsWin(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, kalah.Game} { // in which a side often moves twice
		if score := scoreOf(t, game, 20, playouts(160), playouts(20)); score < 0.75 {
			t.Errorf("in %s, eight times the simulations score %.2f", game.Name(), score)
		}
	}
}

func TestInAWideGameATreeLooksDeeperBeforeItHasTriedEveryMove(t *testing.T) {
	c := games.Find(amazons.Games, "amazons-6").NewCursor() // which has 544 moves
	analysis := must.Get(NewTree(Playouts{}, Options{Nodes: 300}, 1).Analyze(t.Context(), c))
	if analysis.Depth < 3 || len(analysis.Lines) != len(c.Moves()) {
		t.Errorf("it reaches depth %d, and lists %d moves", analysis.Depth, len(analysis.Lines))
	}
}

func TestPriorsKeepTheSimulationsFromMovesThatLookBad(t *testing.T) {
	game := games.Find(hex.Games, "hex-9")
	c, tree := game.NewCursor(), NewTree(arbitrary(game, 1000), Options{Nodes: 1000}, 1)
	must.Get(tree.Move(t.Context(), c))
	var total, lowestTried, highestUntried float32 = 0, 1, 0
	untried := 0
	for _, child := range tree.children(0) {
		total += child.prior
		if child.visits > 1 {
			lowestTried = min(lowestTried, child.prior)
		} else {
			highestUntried = max(highestUntried, child.prior)
			untried++
		}
	}
	if math.Abs(float64(total-1)) > 1e-4 || lowestTried < highestUntried || untried < len(c.Moves())/2 {
		t.Errorf("the priors add up to %v; %d moves of up to %v are untried, and one of %v is tried", total, untried, highestUntried, lowestTried)
	}
}

// plainUCT is the algorithm as textbooks give it, with rewards from 0 to 1.
type plainUCT struct {
	simulations int
	rng         *random.Stream
}

type plainNode struct {
	visits, wins float64
	children     map[games.Move]*plainNode
}

func (u plainUCT) Move(_ context.Context, c games.Cursor) (games.Move, error) {
	root := &plainNode{children: map[games.Move]*plainNode{}}
	for range u.simulations {
		u.descend(c, root)
		root.visits++
	}
	best := c.Moves()[0]
	for _, m := range c.Moves() {
		if child := root.children[m]; child != nil && (root.children[best] == nil || child.visits > root.children[best].visits) {
			best = m
		}
	}
	return best, nil
}

func (u plainUCT) descend(c games.Cursor, n *plainNode) games.Result {
	if len(c.Moves()) == 0 {
		return c.Result()
	}
	best, highest := games.Move(0), math.Inf(-1)
	for _, m := range c.Moves() {
		bound := 100 + u.rng.Float64()
		if child := n.children[m]; child != nil {
			bound = child.wins/child.visits + math.Sqrt(math.Log(n.visits)/child.visits/2)
		}
		if bound > highest {
			best, highest = m, bound
		}
	}
	mover, child := c.Turn(), n.children[best]
	c.Push(best)
	defer c.Pop()
	var result games.Result
	if child == nil {
		child = &plainNode{children: map[games.Move]*plainNode{}}
		n.children[best], result = child, randomResult(c, u.rng)
	} else {
		result = u.descend(c, child)
	}
	outcome, _ := result.For(mover)
	child.visits++
	child.wins += float64(1+outcome) / 2
	return result
}

func randomResult(c games.Cursor, rng *random.Stream) games.Result {
	if len(c.Moves()) == 0 {
		return c.Result()
	}
	c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
	defer c.Pop()
	return randomResult(c, rng)
}

func TestTheTreeIsAsStrongAsPlainUCT(t *testing.T) {
	const simulations, count = 40, 200 // whose score has a deviation of 0.035
	plain := func(seed uint64) Player { return plainUCT{simulations, random.New(seed)} }
	for _, game := range []*games.Game{othello.Game, kalah.Game} {
		score := scoreOf(t, game, count, playouts(simulations), plain)
		t.Logf("%s: %.3f", game.Name(), score)
		if math.Abs(score-0.5) > 0.11 {
			t.Errorf("in %s it scores %.2f", game.Name(), score)
		}
	}
}

func TestAPlayoutIsAGameOfRandomMoves(t *testing.T) {
	for _, game := range everyGame {
		rng := random.New(1)
		for c := game.WithMaxPlies(70).NewCursor(); len(c.Moves()) > 0; wander(c, rng, 3) {
			seed := rng.Uint64()
			if got, want := c.PlayOut(seed), randomResult(c, new(random.Stream(seed))); got != want {
				t.Fatalf("%s after %v: got %v, want %v", game.Name(), c.History(), got, want)
			}
		}
	}
}

func TestNoLineOfPlayBeatsTheTreeAtTicTacToe(t *testing.T) {
	c, tree := testgames.TicTacToe.NewCursor(), playouts(5000)(1)
	var tryAll func(side games.Side)
	tryAll = func(side games.Side) {
		moves := c.Moves()
		if len(moves) == 0 && c.Result().Winner == side.Other() {
			t.Fatalf("it loses %v", c.History())
		}
		if len(moves) > 0 && c.Turn() == side {
			moves = []games.Move{must.Get(tree.Move(t.Context(), c))}
		}
		for _, m := range moves {
			c.Push(m)
			tryAll(side)
			c.Pop()
		}
	}
	tryAll(games.First)
	tryAll(games.Second)
}

func TestWhatATreeProvesIsTrue(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, kalah.Game, testgames.TicTacToe} {
		proofs := 0
		for seed := range uint64(12) {
			c := game.NewCursor()
			wander(c, random.New(seed), game.MaxPlies())
			for range min(6, len(c.History())) {
				c.Pop()
			}
			evaluator := []Evaluator{Playouts{}, arbitrary(game, 9)}[seed%2]
			for _, line := range must.Get(NewTree(evaluator, Options{Nodes: 500}, seed).Analyze(t.Context(), c)).Lines {
				if line.Certainty != Solved {
					continue
				}
				proofs++
				got, plies, _ := line.Score.Outcome()
				if plies > 10 || got == 0 && game == kalah.Game { // too deep to check
					continue
				}
				exact := must.Get(New(Playouts{}, Options{Depth: cmp.Or(plies, 12)}, 0).Analyze(t.Context(), c)).Lines
				want, _, _ := exact[slices.IndexFunc(exact, func(l Line) bool { return l.Move == line.Move })].Score.Outcome()
				if got != want {
					t.Errorf("%s after %v: move %d is proven %d, and is %d", game.Name(), c.History(), line.Move, got, want)
				}
			}
		}
		if proofs < 12 {
			t.Errorf("%s has only %d proofs", game.Name(), proofs)
		}
	}
}

func TestATreeRepeatsItsGamesWatchedOrNotAndTakesAWinInOne(t *testing.T) {
	for _, game := range everyGame {
		for _, evaluator := range []Evaluator{Playouts{}, arbitrary(game, 1000)} {
			plain, watched := NewTree(evaluator, Options{Nodes: 3}, 1), NewTree(evaluator, Options{Nodes: 3}, 1)
			watched.Watch = func(Analysis) {}
			rng := random.New(1)
			for c := game.WithMaxPlies(100).NewCursor(); len(c.Moves()) > 0; wander(c, rng, 1) {
				m := must.Get(plain.Move(t.Context(), c))
				canWin := slices.ContainsFunc(c.Moves(), func(m games.Move) bool { return winsAtOnce(c, m) })
				if m != must.Get(watched.Move(t.Context(), c)) || !slices.Contains(c.Moves(), m) || canWin && !winsAtOnce(c, m) {
					t.Fatalf("%s after %v: it plays %d", game.Name(), c.History(), m)
				}
			}
		}
	}
}

func TestAnEvaluatorsScaleMakesNoDifference(t *testing.T) {
	play := func(scale float32) []games.Move {
		lead := EvaluatorFunc(func(v games.View) float32 { return scale * float32(v.Margin()) })
		moves, _ := playAgainst(t, kalah.Game, 1, [2]Player{NewTree(lead, Options{Nodes: 50}, 1), playouts(5)(2)})
		return moves
	}
	if small, large := play(1.0/1024), play(1024); !slices.Equal(small, large) {
		t.Errorf("it plays %v on one scale, and %v on another", small, large)
	}
}

func TestATreeAllocatesNothingAndKeepsToItsMemory(t *testing.T) {
	for _, evaluator := range []Evaluator{Playouts{}, arbitrary(othello.Game, 9)} {
		c, tree := othello.Game.NewCursor(), NewTree(evaluator, Options{Nodes: 30_000, Table: 1}, 1)
		if allocations := testing.AllocsPerRun(1, func() { must.Get(tree.Move(t.Context(), c)) }); allocations > 10 {
			t.Errorf("30,000 simulations make %v allocations", allocations)
		}
		if size := tree.nodes.end * nodeBytes; size > 1<<20 || size < 1<<20-1000 {
			t.Errorf("a full tree of 1 MB has %d bytes", size)
		}
	}
}

func BenchmarkSimulation(b *testing.B) {
	must.Get(playouts(b.N)(1).Move(b.Context(), othello.Game.NewCursor()))
}

func TestATreeAllocatesLittleMoreThanItsTable(t *testing.T) {
	const table, firstBlock = 16, 5 // megabytes; the first block leaves some behind as it grows
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	tree := NewTree(EvaluatorFunc(func(games.View) float32 { return 0 }), Options{Nodes: 100_000, Table: table}, 1)
	must.Get(tree.Move(t.Context(), othello.Game.NewCursor()))
	runtime.ReadMemStats(&after)
	if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes < table || megabytes > table+firstBlock {
		t.Errorf("a tree of %d MB allocates %d", table, megabytes)
	}
}
