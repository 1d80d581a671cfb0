package search

import (
	"context"
	"errors"
	"math/bits"
	"slices"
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

// counter is the weighted piece counter, which package opponents cannot give to this one.
func counter(game *games.Game) EvaluatorFunc {
	return EvaluatorFunc(func(v games.View) (sum float32) {
		kinds := len(game.Pieces())
		for kind, piece := range game.Pieces() {
			for own := v.Word(kind); own != 0; own &= own - 1 {
				sum += float32(piece.Worth[bits.TrailingZeros64(own)%len(piece.Worth)])
			}
			for opposing := v.Word(kinds + kind); opposing != 0; opposing &= opposing - 1 {
				sum -= float32(piece.Worth[bits.TrailingZeros64(opposing)%len(piece.Worth)]) // no game here needs the board turned
			}
		}
		return sum
	})
}

func wander(c games.Cursor, rng *random.Stream, plies int) {
	for ; plies > 0 && len(c.Moves()) > 0; plies-- {
		c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
	}
}

func unsorted(e Evaluator, o Options) *Searcher {
	s := New(e, o, 1)
	s.unsorted = true
	return s
}

func TestTheTableAndTheOrderChangeNoValueAndNoChoice(t *testing.T) {
	for _, test := range []struct {
		game          *games.Game
		start         string
		depth, stride int
	}{
		{othello.Game, "", 6, 11}, {othello.Game.WithMaxPlies(9), "", 7, 2}, {checkers.Game, "", 7, 9},
		{checkers.Game.WithMaxPlies(95), "B:WK29,K30:BK1,K2", 7, 5}, {chess.Game, "7k/8/5K2/8/8/8/8/6R1 w - - 88 1", 5, 2},
		{chess.Game, "4k3/4p3/8/8/8/8/3P4/4K3 w - - 0 1", 6, 3}, {kalah.Game, "", 7, 5}, {testgames.TicTacToe, "", 9, 1},
	} {
		c, rng, e := test.game.NewCursor(), random.New(1), arbitrary(test.game, 7)
		must.Do(c.Replay(games.Transcript{Start: test.start}))
		o := Options{Depth: test.depth, SecondBest: 0.3, Table: 1}
		for fast, slow := New(e, o, 1), unsorted(e, o); len(c.Moves()) > 0 && len(c.History()) < 20*test.stride; wander(c, rng, test.stride) {
			got, want := must.Get(fast.Analyze(t.Context(), c)).Lines, must.Get(slow.Analyze(t.Context(), c)).Lines
			if !slices.EqualFunc(got, want, func(a, b Line) bool { return a.Move == b.Move && a.Score == b.Score }) {
				t.Fatalf("%s after %v: got %v, want %v", test.game.Name(), c.History(), got, want)
			}
			if a, b := must.Get(fast.Move(t.Context(), c)), must.Get(slow.Move(t.Context(), c)); a != b {
				t.Fatalf("%s after %v: chose %d, not %d", test.game.Name(), c.History(), a, b)
			}
		}
	}
}

// positional adds mobility, the centre, safety and advance to the material of checkers.
var positional = EvaluatorFunc(func(v games.View) float32 {
	return counter(checkers.Game)(v) + 3*v.Feature(1) + 5*v.Feature(7) + 2*v.Feature(5) + 4*v.Feature(8)
})

// saving returns how many times fewer nodes than the textbook search a move at depth 8 takes.
func saving(ctx context.Context, game *games.Game, e Evaluator, positions int) float64 {
	var nodes [2]float64
	for i := range positions {
		c := game.NewCursor()
		wander(c, random.New(uint64(i)), 4+2*i)
		for n, s := range []*Searcher{New(e, Options{Depth: 8}, 1), unsorted(e, Options{Depth: 8})} {
			_, _ = s.Move(ctx, c) // the game may be over
			nodes[n] += float64(s.nodes)
		}
	}
	return nodes[1] / nodes[0]
}

func TestOrderingSavesFourFifthsOfTheNodes(t *testing.T) {
	if testing.Short() {
		t.Skip("the textbook search is slow")
	}
	if a, b := saving(t.Context(), othello.Game, counter(othello.Game), 4), saving(t.Context(), checkers.Game, positional, 16); min(a, b) < 5 {
		t.Errorf("Othello takes %.1f times fewer, and checkers %.1f", a, b)
	}
}

func BenchmarkOrdering(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(saving(b.Context(), othello.Game, counter(othello.Game), 16), "othello")
		b.ReportMetric(saving(b.Context(), checkers.Game, counter(checkers.Game), 16), "checkers-material")
		b.ReportMetric(saving(b.Context(), checkers.Game, positional, 16), "checkers-positional")
	}
}

func TestTheBestLineEndsInThePositionThatGaveItsScore(t *testing.T) {
	c, e := othello.Game.NewCursor(), arbitrary(othello.Game, 1000)
	for rng := random.New(1); len(c.History()) < 40; wander(c, rng, 7) {
		s := New(e, Options{Depth: 6}, 1)
		line := must.Get(s.Analyze(t.Context(), c)).Lines[0]
		end := othello.Game.NewCursor()
		must.Do(end.Replay(games.Transcript{Moves: slices.Concat(c.History(), []games.Move{line.Move}, line.Then)}))
		if len(line.Then) != 5 || s.Static(end) != line.Score {
			t.Errorf("%+v ends in a score of %d", line, s.Static(end))
		}
	}
}

func TestQuiescenceSeesTheRecapture(t *testing.T) {
	c := chess.Game.NewCursor()
	must.Do(c.Load("4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1"))
	for _, quiet := range []bool{false, true} {
		m := must.Get(New(counter(chess.Game), Options{Depth: 1, Quiescence: quiet}, 1).Move(t.Context(), c))
		if takes := c.MoveText(m) == "d1d5"; takes == quiet {
			t.Errorf("with quiescence %t it plays %s", quiet, c.MoveText(m))
		}
	}
}

func TestQuiescenceKeepsToALimit(t *testing.T) {
	c := chess.Game.NewCursor()
	must.Do(c.Load("1QqQqQq1/r6Q/Q6q/q6Q/B2q4/q6Q/k6K/1qQ1QqRb w - - 0 1"))
	if a := must.Get(New(counter(chess.Game), Options{Depth: 9, Nodes: 1000, Quiescence: true}, 1).Analyze(t.Context(), c)); a.Nodes > 5000 || len(a.Lines) == 0 {
		t.Errorf("it took %d nodes for %d lines", a.Nodes, len(a.Lines))
	}
}

func TestALimitGivesTheLastWholeDepth(t *testing.T) {
	c, e := othello.Game.NewCursor(), arbitrary(othello.Game, 1000)
	wander(c, random.New(1), 12)
	stopped, stop := context.WithCancelCause(t.Context())
	stop(ErrStop)
	for ctx, o := range map[context.Context]Options{t.Context(): {Nodes: 20_000}, context.Background(): {Time: 5 * time.Millisecond}, stopped: {Nodes: 1e9}} {
		o.Depth, o.Search = MaxDepth, Exact
		got := must.Get(New(e, o, 1).Analyze(ctx, c))
		want := must.Get(New(e, Options{Depth: got.Depth}, 1).Analyze(t.Context(), c))
		if got.Lines[0].Score != want.Lines[0].Score || o.Nodes > 0 && got.Nodes > o.Nodes+1000 {
			t.Errorf("%+v: got %+v, want %+v", o, got, want)
		}
	}
}

func TestSolvingProvesDrawsAndTheShortestWin(t *testing.T) {
	for line, want := range map[string][2]int{"": {0, 0}, "4 1": {1, 5}, "4 1 0": {-1, 4}, "0 3 1 4": {1, 1}} {
		c := testgames.TicTacToe.NewCursor()
		must.Do(c.PushLine(line))
		if s := must.Get(Solve(t.Context(), c, nil)); [2]int{s.Outcome, s.Plies} != want {
			t.Errorf("after %q: got %+v, want %v", line, s, want)
		}
	}
}

func TestAPositionTooLargeIsNotGuessed(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, checkers.Game} {
		ctx, cancel := context.WithCancel(t.Context())
		if s, err := Solve(ctx, game.NewCursor(), func(int) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %+v, %v", game.Name(), s, err)
		}
		cancel()
	}
}

func BenchmarkTimedMove(b *testing.B) {
	const limit = 100 * time.Millisecond
	for _, game := range []*games.Game{othello.Game, checkers.Game, chess.Game} {
		b.Run(game.Name(), func(b *testing.B) {
			var longest time.Duration
			e, margins := counter(game), new(Margins)
			margins.Measure(game, e) // as when an agent is loaded
			for rng, c := random.New(1), game.NewCursor(); b.Loop(); c.Reset() {
				wander(c, rng, rng.IntN(30))
				began := time.Now()
				s := New(e, Options{Depth: MaxDepth, Time: limit}, 1)
				s.Margins = margins
				_, _ = s.Move(b.Context(), c)
				longest = max(longest, time.Since(began))
			}
			b.ReportMetric((longest-limit).Seconds()*1000, "worst-overrun-ms")
		})
	}
}
