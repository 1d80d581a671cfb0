package search

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

var searched = []*games.Game{othello.Game, othello.Game.WithMaxPlies(21), checkers.Game, testgames.TicTacToe, kalah.Game}

// arbitrary gives positions one of a few values, so that ties are common and move order is no guide.
func arbitrary(game *games.Game, values uint64) Evaluator {
	return EvaluatorFunc(func(v games.View) float32 {
		hash := uint64(v.Margin())
		for w := range game.Words() {
			hash = random.Derive(hash, v.Word(w))
		}
		return float32(random.Derive(hash, 0)%values) - float32(values/2)
	})
}

// minimax is the searcher's slow twin: the score of each move, with no pruning and no batches.
func minimax(c games.Cursor, e Evaluator, depth, ply int) (scores []Score) {
	mover := c.Turn()
	for _, m := range c.Moves() {
		c.Push(m)
		var score Score
		switch {
		case len(c.Moves()) == 0:
			score = finished(c.Result(), c.Turn(), ply+1)
		case depth == 1:
			values := make([]float32, c.Here().Stride())
			e.Evaluate(c.Here(), values)
			score = evaluated(values[0])
		default:
			score = slices.Max(minimax(c, e, depth-1, ply+1))
		}
		if c.Turn() != mover {
			score = -score
		}
		scores = append(scores, score)
		c.Pop()
	}
	return scores
}

func TestBestAndSecondBestAreThoseOfMinimax(t *testing.T) {
	for _, game := range searched {
		for depth := 1; depth <= 4; depth++ {
			rng, c := random.New(uint64(depth)), game.NewCursor()
			for round := range 12 / depth {
				e := arbitrary(game, []uint64{1000, 3}[round%2])
				best, second := New(e, Options{Depth: depth}, 1), New(e, Options{Depth: depth, SecondBest: 1}, 2)
				for c.Reset(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
					checkChoices(t, c, minimax(c, e, depth, 0), best, second)
				}
			}
		}
	}
}

func TestWideGamesAreSearchedAsMinimaxDoes(t *testing.T) {
	ending := chess.Game.NewCursor()
	must.Do(ending.Load("7k/8/5K2/8/8/8/8/6R1 w - - 90 1")) // draws by every rule lie within reach
	for _, c := range []games.Cursor{testgames.Gomoku.NewCursor(), chess.Game.NewCursor(), ending} {
		for rng, e := random.New(1), arbitrary(c.Game(), 50); len(c.Moves()) > 0 && len(c.History()) < 45; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
			depth := 1 + len(c.History())%3
			if len(c.Moves()) > 50 {
				depth = min(depth, 2)
			}
			checkChoices(t, c, minimax(c, e, depth, 0), New(e, Options{Depth: depth}, 1), New(e, Options{Depth: depth, SecondBest: 1}, 2))
		}
	}
}

func checkChoices(t *testing.T, c games.Cursor, scores []Score, best, second *Searcher) {
	t.Helper()
	scoreOf := func(m games.Move) Score { return scores[slices.Index(c.Moves(), m)] }
	sorted := slices.Sorted(slices.Values(scores))
	slices.Reverse(sorted)
	for place, s := range []*Searcher{best, second} {
		m, err := s.Move(t.Context(), c)
		if want := sorted[min(place, len(sorted)-1)]; err != nil || scoreOf(m) != want {
			t.Fatalf("%s after %v, %+v: chose a score of %d, want %d (%v)", c.Game().Name(), c.History(), s.options, scoreOf(m), want, err)
		}
	}
	if line := must.Get(best.Best(t.Context(), c)); line.Score != sorted[0] || scoreOf(line.Move) != sorted[0] {
		t.Fatalf("%s after %v: the best line is %v, minimax %v", c.Game().Name(), c.History(), line, scores)
	}
	lines := must.Get(best.Analyze(t.Context(), c)).Lines
	for i, line := range lines {
		if line.Score != scoreOf(line.Move) || line.Score != sorted[i] {
			t.Fatalf("%s after %v: analysis gives %v, minimax %v", c.Game().Name(), c.History(), lines, scores)
		}
	}
}

func TestTiesAndNoiseHaveTheirStatedChances(t *testing.T) {
	flat := EvaluatorFunc(func(games.View) float32 { return 0 })
	byCell := EvaluatorFunc(func(v games.View) float32 { return float32(v.Word(1)) })
	const ninth, draws = 1.0 / 9, 9000
	for _, test := range []struct {
		evaluator Evaluator
		options   Options
		chances   []float64 // of the first moves
	}{
		{flat, Options{Depth: 1}, slices.Repeat([]float64{ninth}, 9)},
		{flat, Options{Depth: 2, SecondBest: 0.5}, slices.Repeat([]float64{ninth}, 9)},
		{flat, Options{Depth: 3}, slices.Repeat([]float64{ninth}, 9)},
		{byCell, Options{Depth: 1, SecondBest: 0.2}, []float64{0.8, 0.2, 0}},
		{byCell, Options{Depth: 1, Epsilon: 0.9}, []float64{0.2, 0.1, 0.1}},
	} {
		s, c, counts := New(test.evaluator, test.options, 7), testgames.TicTacToe.NewCursor(), [9]float64{}
		for range draws {
			m, _ := s.Move(t.Context(), c)
			counts[m]++
		}
		for m, p := range test.chances {
			if math.Abs(counts[m]-p*draws) > 4*math.Sqrt(draws*p*(1-p)) {
				t.Errorf("%+v: played %v, want chances %.2f", test.options, counts, test.chances)
			}
		}
	}
}

func TestAWinOutranksEveryEvaluation(t *testing.T) {
	c := testgames.TicTacToe.NewCursor()
	if err := c.PushLine("0 3 1 4"); err != nil {
		t.Fatal(err)
	}
	for _, value := range []float64{math.Inf(1), math.Inf(-1), math.NaN()} {
		for depth := 1; depth <= 5; depth++ {
			s := New(EvaluatorFunc(func(games.View) float32 { return float32(value) }), Options{Depth: depth}, 1)
			lines := must.Get(s.Analyze(t.Context(), c)).Lines
			if outcome, plies, _ := lines[0].Score.Outcome(); lines[0].Move != 2 || outcome != 1 || plies != 1 {
				t.Errorf("depth %d, evaluations of %v: the best line is %+v, want a win at once by 2", depth, value, lines[0])
			}
		}
	}
}

func TestSearchingAllocatesNothing(t *testing.T) {
	for _, game := range searched {
		for depth := 1; depth <= 4; depth++ {
			s, c, ctx := New(arbitrary(game, 1000), Options{Depth: depth, SecondBest: 0.5}, 1), game.NewCursor(), t.Context()
			if n := testing.AllocsPerRun(20, func() { _, _ = s.Move(ctx, c) }); n > 0 {
				t.Errorf("%s at depth %d: %v allocations a move", game.Name(), depth, n)
			}
		}
	}
}

func TestADeepSearchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := New(EvaluatorFunc(func(games.View) float32 { cancel(); return 0 }), Options{Depth: 30}, 1)
	c := othello.Game.NewCursor()
	if _, err := s.Move(ctx, c); !errors.Is(err, context.Canceled) || len(c.History()) > 0 {
		t.Errorf("got %v and a history of %v, want a cancellation and the start position", err, c.History())
	}
}
