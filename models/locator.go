package models

import (
	"math"
	"math/bits"
	"slices"

	"github.com/spar/spar/internal/base/kernel"
)

// locator finds the entries that a position reads in the tables of some [Tuples]. The index of a
// placement is a sum over the pieces, so each byte of the planes looks up its part of all indices at once.
type locator struct {
	*layout
	placements int
	entries    int      // of all tables together, in one phase
	wordBytes  []uint32 // for each word of the planes, its bytes that hold cells
	bytes      int      // of all words together
	phaseOf    []int    // each number of pieces

	// These have a lane for each placement, and idle ones up to a multiple of kernel.Width.
	starts, lasts []uint32 // the first entry of its table, and its highest index
	parts         []int16  // for each of the bytes, and each value of it

	// shifts are what each bit of the planes does to the indices, when it is cleared and when it is set.
	shifts [][2][]kernel.Shift
}

// lookup is the working space for finding entries.
type lookup struct {
	picks   [maxPlaneBytes + 8]uint32 // the rows of parts that a position reads, and room for what Pick writes past them
	rows    [maxPlacements]uint32     // its entries
	indices [maxPlacements]int16
}

func newLocator(t *Tuples, l *layout) *locator {
	o := &locator{layout: l, shifts: make([][2][]kernel.Shift, 64*l.game.Words())}
	perPlane := l.game.Bit(1, 0) / 64
	for w := range l.game.Words() {
		cells := min(l.cells-w%perPlane*64, 64)
		o.wordBytes = append(o.wordBytes, uint32(cells+7)/8)
		o.bytes += (cells + 7) / 8
	}
	for pieces := range 64*l.game.Words() + 1 {
		o.phaseOf = append(o.phaseOf, min(pieces*t.Phases/(l.cells+1), t.Phases-1))
	}
	lanes := roundUp(max(t.placements(), 1), kernel.Width)
	o.starts, o.lasts, o.parts = make([]uint32, lanes), make([]uint32, lanes), make([]int16, o.bytes*256*lanes)
	for _, table := range t.Tables {
		for _, cells := range table.Placements {
			o.place(cells)
		}
		o.entries += l.tableSize(table)
	}
	for values := range slices.Chunk(o.parts, 256*lanes) {
		for set := uint32(3); set < 256; set++ {
			if lowest := set & -set; lowest != set {
				kernel.SumRows(values[int(set)*lanes:][:lanes], values, []uint32{lowest, set - lowest})
			}
		}
	}
	return o
}

// place adds a placement, and the part of its index that each single piece makes.
func (o *locator) place(cells []int) {
	lane, states := o.placements, o.states()
	o.placements++
	o.starts[lane], o.lasts[lane] = uint32(o.entries), uint32(min(tableSize(states, len(cells))-1, math.MaxUint16))
	bytesPerPlane := o.bytes / o.game.Planes()
	for digit, cell := range cells {
		for plane := range o.game.Planes() {
			row := 256*(plane*bytesPerPlane+cell/8) + 1<<(cell%8)
			o.parts[row*len(o.starts)+lane] += int16((plane + 1) * tableSize(states, len(cells)-1-digit))
			if slices.Contains(cells[digit+1:], cell) { // a cell that comes twice makes one shift
				continue
			}
			shift := kernel.Shift{Start: o.starts[lane], Index: uint16(lane), Last: uint16(o.lasts[lane]), Worth: o.parts[row*len(o.starts)+lane]}
			shifts := &o.shifts[o.game.Bit(plane, cell)]
			shifts[1] = append(shifts[1], shift)
			shift.Worth = -shift.Worth
			shifts[0] = append(shifts[0], shift)
		}
	}
}

// locate writes the entry of each placement to the lookup's rows, and returns the phase.
func (o *locator) locate(at *lookup, planes []uint64, stride, i int) (phase int) {
	if o.placements == 0 {
		return 0
	}
	picks, indices := at.picks[:o.bytes], at.indices[:len(o.starts)]
	phase = o.phaseOf[kernel.Pick(picks, planes[i:], stride, o.wordBytes)]
	kernel.SumRows(indices, o.parts, picks)
	kernel.Offset(at.rows[:], indices, o.starts, o.lasts)
	return phase
}

// turn writes some planes as they look under one of the game's symmetries.
func (l *layout) turn(turned, planes []uint64, symmetry int) {
	clear(turned)
	perPlane := l.game.Bit(1, 0) / 64
	for w, word := range planes {
		plane, images := turned[w-w%perPlane:], l.game.Symmetries()[symmetry][w%perPlane*64:]
		for ; word != 0; word &= word - 1 {
			cell := images[bits.TrailingZeros64(word)]
			plane[cell>>6] |= 1 << (cell & 63)
		}
	}
}
