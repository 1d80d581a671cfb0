package checkers

import (
	"math/bits"

	"github.com/spar/spar/games"
)

// A diagonal step is a shift by 4, and by 3 or 5 according to the row:
//
//	   1          5
//	 5   6      8   9
//	+4  +5     +3  +4
const (
	evenRows  = 0x0f0f0f0f
	oddRows   = 0xf0f0f0f0
	leftEdge  = 0x10101010 // only odd rows reach it
	rightEdge = 0x08080808
	firstRow  = 0x0000000f
	lastRow   = 0xf0000000
)

func downLeft(s uint32) uint32  { return s&evenRows<<4 | s&(oddRows&^leftEdge)<<3 }
func downRight(s uint32) uint32 { return s&(evenRows&^rightEdge)<<5 | s&oddRows<<4 }
func upLeft(s uint32) uint32    { return s&evenRows>>4 | s&(oddRows&^leftEdge)>>5 }
func upRight(s uint32) uint32   { return s&(evenRows&^rightEdge)>>3 | s&oddRows>>4 }

// The squares, if any, one and two steps in each direction from each square. Men have the first two.
var neighbours, landings = func() (near, far [32][4]uint32) {
	for i := range 32 {
		for direction, step := range []func(uint32) uint32{downLeft, downRight, upLeft, upRight} {
			near[i][direction], far[i][direction] = step(1<<i), step(step(1<<i))
		}
	}
	return near, far
}()

// leaps returns a bit for each direction in which a piece can jump. King is 1 for a king, else 0.
func leaps(from int, king, prey, empty uint32) uint32 {
	near, far := &neighbours[from&31], &landings[from&31]
	open := func(direction int) uint32 { return min(near[direction]&prey, far[direction]&empty, 1) }
	return open(0) | open(1)<<1 | (open(2)<<2|open(3)<<3)&-king
}

// steps returns the pieces that can step forward, then backward: to the left in the low half, and to
// the right in the high one.
func steps(own, kings, empty uint32) (forward, backward uint64) {
	return uint64(own&upRight(empty)) | uint64(own&upLeft(empty))<<32,
		uint64(kings&downRight(empty)) | uint64(kings&downLeft(empty))<<32
}

// stepMoves holds the move that each bit of steps stands for, and a spare for the assembly to read after the last.
var stepMoves = func() (all [2][65]games.Move) {
	for i := range 128 {
		all[i/64][i%64] = newMove(i%32, bits.TrailingZeros32(neighbours[i%32][i/32])%32)
	}
	return all
}()

// jumpers returns the pieces that can capture.
func jumpers(own, kings, opposing uint32) uint32 {
	empty := ^(own | opposing)
	forward := upRight(opposing&upRight(empty)) | upLeft(opposing&upLeft(empty))
	if kings == 0 {
		return own & forward
	}
	return own&forward | kings&(downRight(opposing&downRight(empty))|downLeft(opposing&downLeft(empty)))
}
