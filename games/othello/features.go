package othello

import (
	"math/bits"

	"github.com/spar/spar/games"
)

// The squares that players have names for, shown for one corner:
//
//	corner  C  .  .
//	     C  X  .  .
const (
	corners  = 0x8100000000000081
	xSquares = 0x0042000000004200
	cSquares = 0x4281000000008142
	edgeRows = 0x7e0000000000007e // rows 1 and 8, between the corners
	edgeCols = 0x0081818181818100 // columns a and h, between the corners
)

// A lead is the mover's count less the opponent's.
var features = []games.Feature{
	{Name: "mobility", Scale: 8},          // the mover's legal moves
	{Name: "opponent-mobility", Scale: 8}, // the opponent's, were it to move
	{Name: "corner-moves", Scale: 1},      // the corners among those moves
	{Name: "opponent-corner-moves", Scale: 1},
	{Name: "discs", Scale: 16},    // lead in discs
	{Name: "frontier", Scale: 8},  // lead in discs next to an empty square
	{Name: "corners", Scale: 1},   // lead in corners
	{Name: "x-squares", Scale: 2}, // lead in X squares next to an empty corner
	{Name: "c-squares", Scale: 4}, // lead in C squares next to an empty corner
	{Name: "stable", Scale: 8},    // lead in edge discs that are joined to their own corner
	{Name: "empties", Scale: 32},  // empty squares
	{Name: "parity", Scale: 1},    // 1 if their number is odd, so that the mover would move last
}

func measure(p Position, dst []float32) {
	count := func(squares uint64) float32 { return float32(bits.OnesCount64(squares)) }
	lead := func(squares uint64) float32 { return count(p.mine&squares) - count(p.theirs&squares) }
	empty := ^(p.mine | p.theirs)
	myMoves, theirMoves := legal(p.mine, p.theirs), legal(p.theirs, p.mine)
	risky := around(empty & corners)
	copy(dst, []float32{
		count(myMoves),
		count(theirMoves),
		count(myMoves & corners),
		count(theirMoves & corners),
		lead(^empty),
		lead(around(empty)),
		lead(corners),
		lead(risky & xSquares),
		lead(risky & cSquares),
		lead(anchored(p.mine) | anchored(p.theirs)),
		count(empty),
		float32(bits.OnesCount64(empty) & 1),
	})
}

// anchored returns the edge discs that an unbroken run joins to a corner of the same colour.
func anchored(discs uint64) uint64 {
	right, left := runs(discs&corners, discs&edgeRows, 1)
	down, up := runs(discs&corners, discs&edgeCols, 8)
	return right | left | down | up
}
