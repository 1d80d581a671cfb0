package shapes

import (
	"math/rand/v2"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

func TestEntriesAreTheDigitsOfEachPositionsCells(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, chess.Game, testgames.Gomoku} {
		task := &learn.Task{Game: game}
		positions, c, rng := learn.NewDataset(game, task.Inputs, 2*block), game.NewCursor(), random.New(1)
		for range 2 * block {
			if len(c.Moves()) == 0 {
				c.Reset()
			}
			c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
			positions.Add(c.Here().At(0))
		}
		data := newDataset(task, positions.Examples)
		for range 50 {
			placement := rand.New(rng).Perm(data.cells)[:1+rng.IntN(models.MostCells(game))]
			var entries [block]uint16
			data.entries(&entries, block, placement)
			for i, example := range positions.Examples[block:] {
				want := 0
				for _, cell := range placement {
					want *= data.states
					for plane := range game.Planes() {
						bit := game.Bit(plane, cell)
						want += (plane + 1) * int(example.Planes[bit/64]>>(bit%64)&1)
					}
				}
				if int(entries[i]) != want {
					t.Fatalf("%s: the cells %v of position %d are entry %d, not %d", game.Name(), placement, i, want, entries[i])
				}
			}
		}
	}
}
