package checkers

import (
	"math/bits"

	"github.com/spar/spar/games"
)

// Garcia's ten metrics. A lead is the mover's count less the opponent's.
var features = []games.Feature{
	{Name: "capped", Scale: 6},    // 12 less the opponent's pieces
	{Name: "potential", Scale: 6}, // lead in legal moves
	{Name: "men", Scale: 1},       // lead in men
	{Name: "kings", Scale: 1},     // lead in kings
	{Name: "caps", Scale: 2},      // the opponent's lead in isolated pieces
	{Name: "uncaps", Scale: 4},    // lead in safe pieces
	{Name: "semicaps", Scale: 8},  // 12 less the mover's safe and isolated pieces
	{Name: "mid", Scale: 2},       // lead on the two middle rows
	{Name: "far", Scale: 2},       // lead on each side's last three rows
	{Name: "won", Scale: 1},       // -1 if the mover has lost, +1 if the opponent has no pieces
}

const (
	edges      = leftEdge | rightEdge | firstRow | lastRow
	middleRows = 0x000ff000
	farRows    = 0xfff00000
	nearRows   = 0x00000fff
)

func measure(p Position, dst []float32) {
	for f, count := range p.metrics() {
		dst[f] = float32(count)
	}
}

func (p Position) metrics() [10]int {
	count := bits.OnesCount32
	own, kings, opposing := p.sides()
	opposingKings := uint32(p.kings >> 32)
	safe, isolated := shelter(own)
	opposingSafe, opposingIsolated := shelter(opposing)
	moves, won := p.countMoves(), 0
	if moves == 0 {
		won = -1
	} else if opposing == 0 {
		won = 1
	}
	return [10]int{
		12 - count(opposing),
		moves - p.turned().countMoves(),
		count(own&^kings) - count(opposing&^opposingKings),
		count(kings) - count(opposingKings),
		opposingIsolated - isolated,
		safe - opposingSafe,
		12 - safe - isolated,
		count(own&middleRows) - count(opposing&middleRows),
		count(own&farRows) - count(opposing&nearRows),
		won,
	}
}

// shelter counts one side's safe pieces, which are on an edge or have two friends on one side, and
// its isolated ones, which are off the edge and touch no friend.
func shelter(pieces uint32) (safe, isolated int) {
	a, b, c, d := downLeft(pieces), downRight(pieces), upLeft(pieces), upRight(pieces)
	// Two friends share a side unless they are opposite each other, as a is to d and b to c.
	return bits.OnesCount32(pieces & (edges | (a|d)&(b|c))), bits.OnesCount32(pieces &^ (edges | a | b | c | d))
}

func (p Position) countMoves() int {
	own, kings, opposing := p.sides()
	if jumpers(own, kings, opposing) != 0 {
		var buf [8]games.Move
		return len(p.Moves(buf[:0]))
	}
	forward, backward := steps(own, kings, ^(own | opposing))
	return bits.OnesCount64(forward) + bits.OnesCount64(backward)
}
