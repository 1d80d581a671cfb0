package shapes

import (
	"encoding/binary"
	"math/bits"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// dataset is positions with their targets, laid out twice: as examples for the fitter, and cell by cell,
// from which a shape's entries are found for many positions at once.
type dataset struct {
	examples []models.Example
	states   int // that a cell can have
	cells    int
	columns  []column // for each block of positions, one for each cell
}

// block is the positions that are taken at a time. Their cells then stay in the cache while all placements read them.
const block = 256

// column is the state of one cell in each position of a block.
type column [block]byte

func newDataset(task *learn.Task, examples []models.Example) *dataset {
	game, packed := task.Game, learn.NewDataset(task.Game, task.Inputs, len(examples))
	d := &dataset{states: game.Planes() + 1, cells: len(game.Board().Cells)}
	d.columns = make([]column, (len(examples)/block+1)*d.cells)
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

// entries writes the entry that a placement reads in each position of a block. No entry passes 16 bits, so a word holds
// four, and one multiplication serves them all. Eight bytes of a column make two such words: the even positions, and the odd.
func (d *dataset) entries(into *[block]uint16, first int, placement []int) {
	const evenBytes = 0x00ff_00ff_00ff_00ff
	columns, states := d.columns[first/block*d.cells:], uint64(d.states)
	for i := 0; i < block; i += 16 {
		var even, odd, nextEven, nextOdd uint64
		for _, cell := range placement {
			bytes := columns[cell][i : i+16]
			word, next := binary.LittleEndian.Uint64(bytes), binary.LittleEndian.Uint64(bytes[8:])
			even, odd = even*states+word&evenBytes, odd*states+word>>8&evenBytes
			nextEven, nextOdd = nextEven*states+next&evenBytes, nextOdd*states+next>>8&evenBytes
		}
		interleave((*[8]uint16)(into[i:]), even, odd)
		interleave((*[8]uint16)(into[i+8:]), nextEven, nextOdd)
	}
}

func interleave(into *[8]uint16, even, odd uint64) {
	into[0], into[2], into[4], into[6] = uint16(even), uint16(even>>16), uint16(even>>32), uint16(even>>48)
	into[1], into[3], into[5], into[7] = uint16(odd), uint16(odd>>16), uint16(odd>>32), uint16(odd>>48)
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
