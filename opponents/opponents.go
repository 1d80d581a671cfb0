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
	return &counter{quick: kernel.NewCounter(bits), program: program}
}

// counter adds whole hundredths, which a float32 holds exactly, so equal positions tie exactly.
type counter struct {
	quick   *kernel.Counter // or nil
	program *kernel.Program
}

func (c *counter) Evaluate(b *games.Batch, values []float32) {
	if c.quick != nil {
		c.quick.Run(b.Planes(), b.Stride(), b.Len(), values)
		return
	}
	var rows kernel.Batch // filled in place: a literal is built aside and copied, which shows in games a second
	rows.Scratch = b.Scratch(c.program.ScratchSize())
	rows.Len, rows.Stride, rows.Planes = b.Len(), b.Stride(), b.Planes()
	c.program.Run(&rows, values)
}

func (*counter) Display(hundredths float32) float64 { return float64(hundredths) / 100 }
