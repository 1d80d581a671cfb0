package search

import (
	"context"
	"slices"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// Blind is a [Player] and an [Analyzer] that looks one ply ahead. Unlike a [Searcher] it does not see
// the end of a game, which is how the Othello League plays.
type Blind struct {
	evaluator Evaluator
	rng       *random.Stream
	values    []float32
}

// NewBlind returns a blind player whose ties are drawn from a seed.
func NewBlind(evaluator Evaluator, seed uint64) *Blind {
	return &Blind{evaluator: evaluator, rng: random.New(seed)}
}

func (b *Blind) evaluate(batch *games.Batch) []float32 {
	values := resize(&b.values, batch.Stride())
	b.evaluator.Evaluate(batch, values)
	return values[:batch.Len()]
}

// moveValues returns the value of each legal move for the side that plays it.
func (b *Blind) moveValues(c games.Cursor) []float32 {
	children := c.Children()
	values := b.evaluate(children)
	for i := range values {
		values[i] = -values[i]
	}
	for _, e := range children.Exceptions() {
		if movesAgain := children.At(e.Index).Turn() == c.Turn(); movesAgain {
			values[e.Index] = -values[e.Index]
		}
	}
	return values
}

// Move returns the move whose position the evaluator likes best.
func (b *Blind) Move(ctx context.Context, c games.Cursor) (games.Move, error) {
	best, err := b.Best(ctx, c)
	return best.Move, err
}

// Best returns that move with its score.
func (b *Blind) Best(_ context.Context, c games.Cursor) (Line, error) {
	if len(c.Moves()) == 0 {
		return Line{}, errOver
	}
	values := b.moveValues(c)
	best, ties := 0, 0
	for i, value := range values {
		switch {
		case value > values[best]:
			best, ties = i, 1
		case value == values[best]:
			ties++
			if b.rng.IntN(ties) == 0 {
				best = i
			}
		}
	}
	return Line{Move: c.Moves()[best], Score: evaluated(values[best])}, nil
}

// Analyze returns every legal move, the best first and equals in move order.
func (b *Blind) Analyze(_ context.Context, c games.Cursor) (Analysis, error) {
	if len(c.Moves()) == 0 {
		return Analysis{}, nil
	}
	began := time.Now()
	lines := make([]Line, len(c.Moves()))
	for i, value := range b.moveValues(c) {
		lines[i] = Line{Move: c.Moves()[i], Score: evaluated(value)}
	}
	sortLines(lines)
	return Analysis{Depth: 1, Nodes: len(lines), Elapsed: time.Since(began), Lines: lines}, nil
}

// Score returns the score of the best move, or the Static one if there is none.
func (b *Blind) Score(_ context.Context, c games.Cursor) (Score, error) {
	if len(c.Moves()) == 0 {
		return b.Static(c), nil
	}
	return evaluated(slices.Max(b.moveValues(c))), nil
}

// Static returns the evaluator's score of the current position, even if the game is over.
func (b *Blind) Static(c games.Cursor) Score { return evaluated(b.evaluate(c.Here())[0]) }
