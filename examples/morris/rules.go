package main

import (
	"math/bits"

	"github.com/spar/spar/games"
)

// Position is a position of Nine Men's Morris. Its arrays have First's part, and then Second's.
type Position struct {
	men       [2]uint64 // on the board, with a bit for each point
	hand      [2]int    // the men that have yet to be placed
	capturing bool      // the mover has closed a mill, and must now take a man
	quiet     int       // plies since a man was placed or taken
	turn      games.Side
}

// A move goes from one point to another. One that places or takes a man names the same point twice.
func move(from, to int) games.Move     { return games.Move(from*points + to) }
func ends(m games.Move) (from, to int) { return int(m / points), int(m % points) }

// Turn returns the side to move.
func (p Position) Turn() games.Side { return p.turn }

// Moves appends the captures after a mill, the placings while the mover has men in hand, and otherwise its steps.
func (p Position) Moves(buf []games.Move) []games.Move {
	theirs := p.men[p.turn.Other()]
	switch {
	case p.hasLost():
		return buf
	case p.capturing && theirs == inMills(theirs):
		return appendPoints(buf, theirs)
	case p.capturing:
		return appendPoints(buf, theirs&^inMills(theirs))
	case p.hand[p.turn] > 0:
		return appendPoints(buf, p.empty())
	}
	for men := p.men[p.turn]; men != 0; men &= men - 1 {
		from := bits.TrailingZeros64(men)
		for reach := p.reach(from); reach != 0; reach &= reach - 1 {
			buf = append(buf, move(from, bits.TrailingZeros64(reach)))
		}
	}
	return buf
}

func appendPoints(buf []games.Move, set uint64) []games.Move {
	for ; set != 0; set &= set - 1 {
		point := bits.TrailingZeros64(set)
		buf = append(buf, move(point, point))
	}
	return buf
}

// Play makes a move. If that closes a mill, the same side moves again.
func (p Position) Play(m games.Move) Position {
	from, to := ends(m)
	switch {
	case p.capturing:
		p.men[p.turn.Other()] &^= 1 << to
		p.quiet = 0
	case from == to:
		p.men[p.turn] |= 1 << to
		p.hand[p.turn]--
	default:
		p.men[p.turn] ^= 1<<from | 1<<to
		p.quiet++
	}
	p.capturing = inMills(p.men[p.turn])>>to&1 != 0
	if p.capturing {
		p.quiet = 0
	} else {
		p.turn = p.turn.Other()
	}
	return p
}

// Result gives the lead in men as the margin, which is what wpc plays for.
func (p Position) Result() games.Result {
	lead := p.count(p.turn) - p.count(p.turn.Other())
	if p.hasLost() {
		lead = min(lead, -1) // a side that is shut in may have more men
	}
	return games.ByLeadOf(p.turn, lead)
}

// Planes shows the board to an evaluator: the mover's men, then the opponent's.
func (p Position) Planes(dst []uint64) { dst[0], dst[1] = p.men[p.turn], p.men[p.turn.Other()] }

func (p Position) empty() uint64 { return everywhere &^ (p.men[0] | p.men[1]) }

func (p Position) count(side games.Side) int { return bits.OnesCount64(p.men[side]) + p.hand[side] }

// reach returns where one of the mover's men can go. A side with three men flies to any point.
func (p Position) reach(from int) uint64 {
	if p.count(p.turn) == 3 {
		return p.empty()
	}
	return neighbours[from] & p.empty()
}

// hasLost reports that the mover is down to two men, or has none that can move.
func (p Position) hasLost() bool {
	canMove := p.capturing || p.hand[p.turn] > 0
	for men := p.men[p.turn]; men != 0 && !canMove; men &= men - 1 {
		canMove = p.reach(bits.TrailingZeros64(men)) != 0
	}
	return p.count(p.turn) < 3 || !canMove
}
