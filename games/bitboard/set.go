// Package bitboard has sets of cells for boards past 64 cells, and the text of positions that are made of them.
package bitboard

import (
	"iter"
	"math/bits"

	"github.com/spar/spar/games"
)

// MaxCells is the most that a set holds: enough for 13×13.
const MaxCells = 192

// Set is an immutable set of cells. It is a struct, since the compiler keeps no array in registers.
type Set struct{ low, mid, high uint64 }

// Of returns the set of one cell.
func Of(cell int) Set {
	bit := uint64(1) << (cell & 63)
	switch cell >> 6 {
	case 0:
		return Set{low: bit}
	case 1:
		return Set{mid: bit}
	}
	return Set{high: bit}
}

// FromWord returns the set whose first 64 cells are the bits of a word.
func FromWord(word uint64) Set { return Set{low: word} }

// Word returns the first 64 cells.
func (s Set) Word() uint64 { return s.low }

// Or returns the cells of either set.
func (s Set) Or(t Set) Set { return Set{s.low | t.low, s.mid | t.mid, s.high | t.high} }

// And returns the cells of both sets.
func (s Set) And(t Set) Set { return Set{s.low & t.low, s.mid & t.mid, s.high & t.high} }

// Without returns the cells that t lacks.
func (s Set) Without(t Set) Set { return Set{s.low &^ t.low, s.mid &^ t.mid, s.high &^ t.high} }

// IsEmpty reports that there are no cells.
func (s Set) IsEmpty() bool { return s.low|s.mid|s.high == 0 }

// Meets reports whether the sets share a cell.
func (s Set) Meets(t Set) bool { return !s.And(t).IsEmpty() }

// Has reports whether a cell is in the set.
func (s Set) Has(cell int) bool { return s.Meets(Of(cell)) }

// Count returns the number of cells.
func (s Set) Count() int {
	return bits.OnesCount64(s.low) + bits.OnesCount64(s.mid) + bits.OnesCount64(s.high)
}

// Cells yields the cells in order.
func (s Set) Cells() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range [...]uint64{s.low, s.mid, s.high} {
			for ; word != 0; word &= word - 1 {
				if !yield(64*w + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// AppendMoves appends a move for each cell, which is its number.
func (s Set) AppendMoves(buf []games.Move) []games.Move {
	for cell := range s.Cells() {
		buf = append(buf, games.Move(cell))
	}
	return buf
}

// up adds from 1 to 63 to each cell, and down takes it away.
func (s Set) up(n uint) Set {
	n, back := n&63, -n&63
	return Set{s.low << n, s.mid<<n | s.low>>back, s.high<<n | s.mid>>back}
}

func (s Set) down(n uint) Set {
	n, back := n&63, -n&63
	return Set{s.low>>n | s.mid<<back, s.mid>>n | s.high<<back, s.high >> n}
}
