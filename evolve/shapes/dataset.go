package shapes

import (
	"math/bits"

	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// dataset is positions with their targets, laid out twice: as examples for the fitter, and cell by cell,
// from which a shape's entries are found for many positions at once.
type dataset struct {
	examples []models.Example
	states   int // that a cell can have
	cells    int
	columns  []kernel.Digits // for each block of positions and each cell, the cell's state in each position
}

// block is the positions that are taken at a time. Their cells then stay in the cache while all placements read them.
const block = kernel.Block

func newDataset(task *learn.Task, examples []models.Example) *dataset {
	game, packed := task.Game, learn.NewDataset(task.Game, task.Inputs, len(examples))
	d := &dataset{states: game.Planes() + 1, cells: len(game.Board().Cells)}
	d.columns = make([]kernel.Digits, (len(examples)/block+1)*d.cells)
	perPlane := game.Words() / game.Planes()
	for i := range examples {
		columns := d.columns[i/block*d.cells:]
		for w, word := range packed.Copy(&examples[i]).Planes {
			for ; word != 0; word &= word - 1 {
				columns[w%perPlane*64+bits.TrailingZeros64(word)][i%block] = byte(1 + w/perPlane)
			}
		}
	}
	d.examples = packed.Examples
	return d
}

// entries writes the entry that a placement reads in each position of a block.
func (d *dataset) entries(into *[block]uint16, first int, placement []int) {
	kernel.JoinDigits(into, d.columns[first/block*d.cells:][:d.cells], placement, d.states)
}

// table has room for any shape's entries.
type table [1 << 16]float32

// predict writes the sum of a shape's weights for each position of a block.
func (d *dataset) predict(sums *[block]float32, first int, placements [][]int, weights *table) {
	var entries [block]uint16
	clear(sums[:])
	for _, placement := range placements {
		d.entries(&entries, first, placement)
		for i, entry := range &entries {
			sums[i] += weights[entry]
		}
	}
}

func (d *dataset) targets() []float32 {
	targets := make([]float32, len(d.examples))
	for i := range d.examples {
		targets[i] = d.examples[i].Target
	}
	return targets
}

func tableSize(states int, cells []int) int {
	size := 1
	for range cells {
		size *= states
	}
	return size
}
