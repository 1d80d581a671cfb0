package models

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

// slowSum is the twin of compiled tuples. It reads the board, as it looks under a symmetry, cell by cell.
func slowSum(game *games.Game, m *Model, v games.View, images []int) float64 {
	t, planes, pieces := m.Tuples, 2*len(game.Pieces()), 0
	for w := range game.Words() {
		pieces += bits.OnesCount64(v.Word(w))
	}
	phase := pieces * t.Phases / (len(images) + 1)
	linear := t.Linear[phase*(1+len(m.Inputs.Features)):]
	sum := float64(linear[0])
	for f, feature := range m.Inputs.Features {
		sum += float64(linear[1+f] * v.Feature(f) / feature.Scale)
	}
	for _, table := range t.Tables {
		for _, cells := range table.Placements {
			index := phase
			for _, cell := range cells {
				index *= planes + 1
				for plane := range planes {
					if v.Has(plane, images[cell]) {
						index += plane + 1
					}
				}
			}
			sum += float64(table.Weights[index])
		}
	}
	return sum
}

func TestTuplesCoverEachBoardAndSumAsTheirTwinDoesInEveryImage(t *testing.T) {
	rng := random.New(1)
	for _, game := range []*games.Game{othello.Game, checkers.Game, chess.Game, testgames.TicTacToe, testgames.Gomoku} {
		m := &Model{Game: game.Name(), Depth: 1, Inputs: NewInputs(game, Planes, game.Features())}
		m.Inputs.Symmetric = true
		m.Tuples = must.Get(NewTuples(game, m.Inputs, TupleShape{Placements: 100, Phases: 2}, Tanh))
		covered := map[int]bool{}
		for _, table := range m.Tuples.Tables {
			for _, cell := range slices.Concat(table.Placements...) {
				covered[cell] = true
			}
		}
		if len(covered) != len(game.Board().Cells) {
			t.Errorf("%s: the tuples cover %d cells", game.Name(), len(covered))
		}
		for _, row := range m.rows() {
			for i := range row {
				row[i] = float32(rng.Uniform(1))
			}
		}
		e := must.Get(m.Compile(game))
		for c := game.WithMaxPlies(60).NewCursor(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
			b := c.Children()
			values := make([]float32, b.Stride())
			e.Evaluate(b, values)
			i, images := rng.IntN(b.Len()), game.Symmetries()[rng.IntN(len(game.Symmetries()))]
			if want := slowSum(game, m, b.At(i), images); math.Abs(float64(values[i])-want) > 1e-3 {
				t.Fatalf("%s after %v: got %v, want %v", game.Name(), c.History(), values[i], want)
			}
		}
	}
}
