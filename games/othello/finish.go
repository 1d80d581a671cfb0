package othello

import "math/bits"

// lastFew is the empty squares from which ordering moves by anything but parity costs more than it saves.
const lastFew = 5

// finishGo reports whether the mover can end with a margin of at least target. It tries the squares in the odd
// quarters first, where the mover may also have the last word. It counts the positions before the last square.
func finishGo(mine, theirs, odd uint64, target int) (reaches bool, nodes int) {
	if empty := ^(mine | theirs); empty&(empty-1) != 0 {
		nodes++
	}
	squares, passed := legal(mine, theirs), false
	if squares == 0 {
		mine, theirs, target, passed = theirs, mine, 1-target, true
		squares = legal(mine, theirs)
		reaches = squares == 0 && finalMargin(mine, theirs) >= target
	}
	for squares != 0 && !reaches {
		choice := squares
		for _, preferred := range [...]uint64{odd, corners, ^uint64(xSquares)} {
			if choice&preferred != 0 {
				choice &= preferred
			}
		}
		disc := choice & -choice
		squares ^= disc
		gained := disc | flips(mine, theirs, disc)
		isRefuted, below := finishGo(theirs&^gained, mine|gained, odd^quarterOf(disc), 1-target)
		reaches, nodes = !isRefuted, nodes+below
	}
	return reaches != passed, nodes
}

// finalMargin gives the empty squares to the winner.
func finalMargin(mine, theirs uint64) int {
	lead := bits.OnesCount64(mine) - bits.OnesCount64(theirs)
	return lead + min(max(lead, -1), 1)*bits.OnesCount64(^(mine|theirs))
}

var quarters = [4]uint64{0x0f0f0f0f, 0xf0f0f0f0, 0x0f0f0f0f << 32, 0xf0f0f0f0 << 32}

func quarterOf(disc uint64) uint64 {
	square := bits.TrailingZeros64(disc)
	return quarters[square>>2&1|square>>4&2]
}

// oddQuarters returns the quarters of the board that have an odd number of some squares. It folds each
// quarter's four columns into the first, and then its four rows, which leaves the parity on a1, e1, a5 and e5.
func oddQuarters(squares uint64) uint64 {
	const firsts = 0x0000001100000011 // the first square of each quarter
	squares ^= squares >> 1
	squares ^= squares >> 2
	squares ^= squares >> 8
	squares ^= squares >> 16
	return (squares & firsts) * quarters[0]
}
