package draughts

import (
	"math/bits"
	"slices"

	"github.com/spar/spar/games"
)

// diagonals are what a step adds to a square's bit. A man moves by those before forward, and captures by all.
var diagonals = [...]int{-6, -5, 5, 6}

const forward = 2

// step moves a set along a diagonal. What leaves the board lands on bits that are no squares.
func step(set uint64, diagonal int) uint64 { return bits.RotateLeft64(set, diagonal) }

// jumpers returns the mover's pieces that can take one beside them.
func (p Position) jumpers() (pieces uint64) {
	empty := p.empty()
	for _, d := range diagonals {
		pieces |= step(step(empty, d)&p.theirs, d)
	}
	return pieces & p.mine
}

// hunter is a piece in the middle of a capture. What it has taken stays on the board, and in its way, until the end.
type hunter struct {
	from, prey, empty uint64
	flies             bool // it is a king
}

func (p Position) hunter(from uint64) hunter {
	return hunter{from: from, prey: p.theirs, empty: p.empty() | from, flies: p.kings&from != 0}
}

// jump returns the piece that can be taken next along a diagonal, and the squares to land on, of which there may be none.
func (h *hunter) jump(at, taken uint64, diagonal int) (victim, landings uint64) {
	victim = step(at, diagonal)
	for h.flies && victim&h.empty != 0 {
		victim = step(victim, diagonal)
	}
	victim &= h.prey &^ taken
	for to := step(victim, diagonal) & h.empty; to != 0; to = step(to, diagonal) & h.empty {
		landings |= to
		if !h.flies {
			break
		}
	}
	return victim, landings
}

// captures appends those that take the most pieces.
func (p Position) captures(buf []games.Move) []games.Move {
	found := buf[len(buf):]
	for pieces := p.jumpers() | p.mine&p.kings; pieces != 0; pieces &= pieces - 1 {
		h := p.hunter(pieces & -pieces)
		found = h.finish(found, h.from, 0)
	}
	return append(buf, found...)
}

// finish adds every way to go on from a square to some captures, and keeps those that take the most.
func (h *hunter) finish(found []games.Move, at, taken uint64) []games.Move {
	for _, d := range diagonals {
		victim, landings := h.jump(at, taken, d)
		for ; landings != 0; landings &= landings - 1 {
			found = h.finish(found, landings&-landings, taken|victim)
		}
	}
	m, count := newMove(h.from, at, taken), bits.OnesCount64(taken)
	switch {
	case count > mostTaken(found):
		return append(found[:0], m)
	case count > 0 && count == mostTaken(found) && !slices.Contains(found, m):
		return append(found, m)
	}
	return found
}

// mostTaken returns the pieces that each of some captures takes.
func mostTaken(captures []games.Move) int {
	if len(captures) == 0 {
		return 0
	}
	return bits.OnesCount64(victims(captures[0]))
}

// paths returns each way to make the rest of a capture: the squares so far, and those that it lands on. Nearer
// landings come first. So where the first way goes straight on, it names the square behind the victim, as PDN demands.
func (h *hunter) paths(m games.Move, so []uint64, taken uint64) (all [][]uint64) {
	at := so[len(so)-1]
	if taken == victims(m) && at == target(m) {
		return [][]uint64{so}
	}
	for _, d := range diagonals {
		victim, landings := h.jump(at, taken, d)
		for to := step(victim&victims(m), d); to&landings != 0; to = step(to, d) {
			all = append(all, h.paths(m, append(slices.Clip(so), to), taken|victim)...)
		}
	}
	return all
}
