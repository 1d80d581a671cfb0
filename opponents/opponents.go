// Package opponents has the players that need no learning, for any game.
package opponents

import (
	"context"
	"errors"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

var errOver = errors.New("the game is over")

// Random returns a player that draws each move uniformly.
func Random(seed uint64) search.Player { return rng{random.New(seed)} }

type rng struct{ stream *random.Stream }

func (r rng) Move(_ context.Context, c games.Cursor) (games.Move, error) {
	moves := c.Moves()
	if len(moves) == 0 {
		return 0, errOver
	}
	return moves[r.stream.IntN(len(moves))], nil
}

// Blind returns a player that picks the move whose position an evaluator likes best, with ties drawn
// by lot. Unlike a searcher it does not see the end of a game, which is how the Othello League plays.
func Blind(e search.Evaluator, seed uint64) search.Player {
	return &blind{evaluator: e, stream: random.New(seed)}
}

type blind struct {
	evaluator search.Evaluator
	stream    *random.Stream
	values    []float32
}

func (p *blind) Move(_ context.Context, c games.Cursor) (games.Move, error) {
	if len(c.Moves()) == 0 {
		return 0, errOver
	}
	children := c.Children()
	p.values = slices.Grow(p.values[:0], children.Stride())[:children.Stride()]
	p.evaluator.Evaluate(children, p.values)
	for _, e := range children.Exceptions() {
		if children.At(e.Index).Turn() == c.Turn() {
			p.values[e.Index] *= -1
		}
	}
	best, ties := 0, 0
	for i, value := range p.values[:children.Len()] {
		if value < p.values[best] {
			best, ties = i, 1
		} else if value == p.values[best] {
			if ties++; p.stream.IntN(ties) == 0 {
				best = i
			}
		}
	}
	return c.Moves()[best], nil
}

// WPC returns the weighted piece counter of a game: the Worth of the mover's pieces less that of the
// opponent's. If the game gives no Worth, it is the game's margin.
func WPC(game *games.Game) search.Evaluator {
	pieces := game.Pieces()
	if !slices.ContainsFunc(pieces, func(p games.Piece) bool { return len(p.Worth) > 0 }) {
		return search.EvaluatorFunc(func(v games.View) float32 { return float32(v.Margin()) })
	}
	bits := make([]float32, 64*game.Words())
	for kind, piece := range pieces {
		for cell, turned := range game.Board().Turned {
			if n := len(piece.Worth); n > 0 {
				bits[game.Bit(kind, cell)] = float32(piece.Worth[cell%n])
				bits[game.Bit(len(pieces)+kind, cell)] = -float32(piece.Worth[turned%n])
			}
		}
	}
	program := kernel.NewProgram(game.Words(), 0)
	program.Add(0, kernel.Linear, bits, nil)
	return counter{program}
}

// counter adds whole hundredths, which a float32 holds exactly, so equal positions tie exactly.
type counter struct{ *kernel.Program }

func (counter) Display(hundredths float32) float64 { return float64(hundredths) / 100 }
