// Package draughts is international draughts, on 10×10.
//
// A set of squares is a uint64, as the side to move sees the board: its own men move up. One bit is left
// out after every second row, so that each diagonal step is the same shift, of 5 or 6, and a step off
// the side leads to no square.
//
//	 .  0  .  1  .  2  .  3  .  4
//	 5  .  6  .  7  .  8  .  9  . (10)
//	 . 11  . 12  . 13  . 14  . 15
//	 ⋮
//	49  . 50  . 51  . 52  . 53  .
package draughts

import (
	"math"
	"math/bits"

	"github.com/spar/spar/games"
)

// Game is international draughts.
var Game = games.Define(games.Spec[Position]{
	Name:  "draughts",
	Start: Position{mine: turned(spread(1<<20 - 1)), theirs: spread(1<<20 - 1)},
	Sides: [2]string{"White", "Black"},
	Board: variant.Board(),
	Pieces: []games.Piece{
		{Name: "man", Symbols: [2]rune{'w', 'b'}, Worth: []int{100}},
		{Name: "king", Symbols: [2]rune{'W', 'B'}, Worth: []int{300}},
	},
	Features:  features,
	Measure:   measure,
	MoveText:  moveText,
	ParseMove: parseMove,
	MoveCells: moveCells,
	HowToPlay: howToPlay,
	Prompt:    prompt,
	Refusal:   refusal,
	Text:      Position.String,
	Parse:     parse,
	Place:     place,
	Formats:   []games.Format{games.PDN20},
	Draws: games.Draws[Position]{
		MaxPlies: 400, Repetitions: 3,
		Clock: func(p Position) int { return int(p.clock) }, ClockLimit: clockLimit,
		Key: func(p Position) Position { p.clock = 0; return p },
	},
	Captures:     func(_ Position, m games.Move) bool { return victims(m) != 0 },
	OpeningPlies: 6,
	Over:         Position.blocked,
})

const (
	squares  = (1<<54 - 1) &^ (1<<10 | 1<<21 | 1<<32 | 1<<43)
	firstRow = 1<<5 - 1 // where the mover's men are crowned
	twoRows  = 1<<10 - 1
)

// spread turns a set of cells into a set of squares, and packed turns it back.
func spread(cells uint64) (set uint64) {
	for pair := range 5 {
		set |= cells & (twoRows << (10 * pair)) << pair
	}
	return set
}

func packed(set uint64) uint64 {
	return set&twoRows | set>>1&(twoRows<<10) | set>>2&(twoRows<<20) | set>>3&(twoRows<<30) | set>>4&(twoRows<<40)
}

// turned returns a set as the other side sees it.
func turned(set uint64) uint64 { return bits.Reverse64(set) >> 10 }

// Position is a position of international draughts.
type Position struct {
	mine, theirs, kings uint64
	turn                games.Side
	clock               uint8 // the plies that count towards a draw
}

// A move is its ends and what it takes, so two ways round the same pieces are one move. No piece is taken
// on the last row, which leaves room for the ends.
//
//	 63 58 57  52 51     0
//	| to  | from | victims |
func newMove(from, to, taken uint64) games.Move {
	return games.Move(taken | uint64(bits.TrailingZeros64(from))<<52 | uint64(bits.TrailingZeros64(to))<<58)
}
func origin(m games.Move) uint64  { return 1 << (m >> 52 & 63) }
func target(m games.Move) uint64  { return 1 << (m >> 58) }
func victims(m games.Move) uint64 { return uint64(m) & (1<<52 - 1) }

func (p Position) empty() uint64 { return squares &^ (p.mine | p.theirs) }

// Turn returns the side to move. White is First.
func (p Position) Turn() games.Side { return p.turn }

// Moves appends the captures that take the most pieces, or if there are none, the steps.
func (p Position) Moves(buf []games.Move) []games.Move {
	if captures := p.captures(buf); len(captures) > len(buf) {
		return captures
	}
	empty := p.empty()
	for _, d := range diagonals[:forward] {
		for to := step(p.mine&^p.kings, d) & empty; to != 0; to &= to - 1 {
			buf = append(buf, newMove(step(to&-to, -d), to, 0))
		}
	}
	for kings := p.mine & p.kings; kings != 0; kings &= kings - 1 {
		for _, d := range diagonals {
			for to := step(kings&-kings, d); to&empty != 0; to = step(to, d) {
				buf = append(buf, newMove(kings, to, 0))
			}
		}
	}
	return buf
}

// Play returns the position after a legal move. A man is crowned only if its move ends on the far row.
func (p Position) Play(m games.Move) Position {
	from, to, taken := origin(m), target(m), victims(m)
	wasKing, lastedBefore := p.kings&from != 0, p.lasts()
	p.mine, p.theirs, p.kings = p.mine&^from|to, p.theirs&^taken, p.kings&^(from|taken)
	if wasKing || to&firstRow != 0 {
		p.kings |= to
	}
	next := p.turned()
	if taken == 0 && (wasKing || lastedBefore < clockLimit) {
		next.clock = p.clock + 1
	}
	next.clock = max(next.clock, clockLimit-next.lasts())
	return next
}

// clockLimit draws a game after 25 moves each by kings that take nothing.
const clockLimit = 50

// lasts returns the plies that a game with these pieces may go on for without progress. Against a lone king,
// a side with a king has 16 moves with three pieces and 5 with fewer, whatever it moves.
func (p Position) lasts() uint8 {
	mine, theirs := bits.OnesCount64(p.mine), bits.OnesCount64(p.theirs)
	switch {
	case min(mine, theirs) > 1 || max(mine, theirs) > 3 || p.mine&p.kings == 0 || p.theirs&p.kings == 0:
		return clockLimit
	case max(mine, theirs) == 3:
		return 2 * 16
	}
	return 2 * 5
}

// turned returns the same pieces with the other side to move.
func (p Position) turned() Position {
	return Position{mine: turned(p.theirs), theirs: turned(p.mine), kings: turned(p.kings), turn: p.turn.Other()}
}

func (p Position) blocked() bool {
	kings := p.mine & p.kings
	steps := p.mine>>5 | p.mine>>6 | kings<<5 | kings<<6
	return steps&p.empty() == 0 && p.jumpers() == 0
}

// Result gives the game to the side that moved last. Its margin is the lead in pieces, and at least 1 for a winner.
func (p Position) Result() games.Result {
	lead := bits.OnesCount64(p.mine) - bits.OnesCount64(p.theirs)
	if p.blocked() {
		lead = min(lead, -1)
	}
	return games.ByLeadOf(p.turn, lead)
}

// Planes writes the mover's men and kings, then the opponent's.
func (p Position) Planes(dst []uint64) {
	mine, theirs, kings := packed(p.mine), packed(p.theirs), packed(p.kings)
	dst[0], dst[1], dst[2], dst[3] = mine&^kings, mine&kings, theirs&^kings, theirs&kings
}

var features = []games.Feature{
	{Name: "men", Scale: 2},      // the mover's lead in men
	{Name: "kings", Scale: 1},    // and in kings
	{Name: "pieces", Scale: 8},   // of both sides
	{Name: "capture", Scale: 1},  // the pieces that the mover must take
	{Name: "threat", Scale: 1},   // those that the opponent would, were it to move
	{Name: "exchange", Scale: 2}, // the lead in pieces once the captures that follow are over, with a king as three
}

func measure(p Position, dst []float32) {
	lead := func(set uint64) float32 {
		return float32(bits.OnesCount64(p.mine&set) - bits.OnesCount64(p.theirs&set))
	}
	var room [captureRoom]games.Move
	dst[0], dst[1] = lead(^p.kings), lead(p.kings)
	dst[2] = float32(bits.OnesCount64(p.mine | p.theirs))
	dst[3] = float32(mostTaken(p.captures(room[:0])))
	dst[4] = float32(mostTaken(p.turned().captures(room[:0])))
	dst[5] = float32(p.exchange())
}

// captureRoom is more captures than nearly any position has, so that listing them needs no heap.
const captureRoom = 8

// exchange returns the mover's lead in material after both sides' best captures, for as long as there are any.
func (p Position) exchange() int {
	var room [captureRoom]games.Move
	captures := p.captures(room[:0])
	if len(captures) == 0 {
		material := func(side uint64) int { return bits.OnesCount64(side) + 2*bits.OnesCount64(side&p.kings) }
		return material(p.mine) - material(p.theirs)
	}
	best := math.MinInt
	for _, m := range captures {
		best = max(best, -p.Play(m).exchange())
	}
	return best
}
