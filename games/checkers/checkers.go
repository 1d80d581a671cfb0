// Package checkers is American checkers, or English draughts.
//
// A set of squares is a uint32, as the side to move sees the board: its own men start on bits 0 to
// 11 and move down. For Black, bit i is the square that players number i+1; for White, 32-i.
//
//	.  0  .  1  .  2  .  3
//	4  .  5  .  6  .  7  .
//	.  8  .  9  . 10  . 11
//	⋮
//	28 . 29  . 30  . 31  .
package checkers

import (
	"math/bits"

	"github.com/spar/spar/games"
)

// Game is checkers.
var Game = games.Define(spec())

func spec() games.Spec[Position] {
	return games.Spec[Position]{
		Name:  "checkers",
		Start: Position{men: 0xfff00000_00000fff},
		Sides: [2]string{"Black", "White"},
		Board: variant.Board(),
		Pieces: []games.Piece{
			{Name: "man", Symbols: [2]rune{'b', 'w'}, Worth: []int{100}},
			{Name: "king", Symbols: [2]rune{'B', 'W'}, Worth: []int{150}},
		},
		Features:  features,
		Measure:   measure,
		MoveText:  func(p Position, m games.Move) string { return route(p, m).String() },
		ParseMove: parseMove,
		MoveCells: moveCells,
		HowToPlay: howToPlay,
		Prompt:    prompt,
		Refusal:   refusal,
		Text:      Position.String,
		Parse:     parse,
		Place:     place,
		Formats:   []games.Format{games.PDN},
		Draws: games.Draws[Position]{
			MaxPlies: 200, Clock: func(p Position) int { return int(p.clock) }, ClockLimit: 80,
			Key: func(p Position) Position { p.clock = 0; return p },
		},
		Captures:     func(_ Position, m games.Move) bool { return captured(m) != 0 },
		Ending:       ending,
		OpeningPlies: 6,
		Over:         Position.blocked,
		Vector:       games.Vector{Expand: expand, Reply: reply, Measure: measureLanes},
	}
}

// Position is a position of checkers.
type Position struct {
	// The mover's are in the low half and the opponent's in the high one. So reversing the bits
	// both turns the board and swaps the sides.
	men, kings uint64
	turn       games.Side
	clock      uint8 // the plies since a capture or a man's move
}

// A move holds its path, because two ways round a circle are different moves.
//
//	 63      32 31                  10 9  5 4    0
//	| captured | each jump's direction | to | from |
func newMove(from, to int) games.Move { return games.Move(from | to<<5) }
func origin(m games.Move) int         { return int(m & 31) }
func target(m games.Move) int         { return int(m >> 5 & 31) }
func captured(m games.Move) uint32    { return uint32(m >> 32) }

const pathShift = 10

// Turn returns the side to move. Black is First.
func (p Position) Turn() games.Side { return p.turn }

// sides returns the mover's pieces, its kings, and the opponent's pieces.
func (p Position) sides() (own, kings, opposing uint32) {
	all := p.men | p.kings
	return uint32(all), uint32(p.kings), uint32(all >> 32)
}

// Moves appends the legal moves. If any piece can capture, they are all the complete capture paths.
func (p Position) Moves(buf []games.Move) []games.Move {
	own, kings, opposing := p.sides()
	empty := ^(own | opposing)
	if pieces := jumpers(own, kings, opposing); pieces != 0 {
		for ; pieces != 0; pieces &= pieces - 1 {
			from := bits.TrailingZeros32(pieces)
			buf = jumps(buf, newMove(from, from), kings>>from&1, opposing, empty|1<<from)
		}
		return buf
	}
	forward, backward := steps(own, kings, empty)
	for way, set := range [2]uint64{forward, backward} {
		for ; set != 0; set &= set - 1 {
			buf = append(buf, stepMoves[way][bits.TrailingZeros64(set)])
		}
	}
	return buf
}

// jumps appends every way to finish a capture. A man has no way on from the last row, so crowning
// ends its move.
func jumps(buf []games.Move, m games.Move, king, prey, empty uint32) []games.Move {
	open := leaps(target(m), king, prey&^captured(m), empty)
	if open == 0 {
		return append(buf, m)
	}
	for ; open != 0; open &= open - 1 {
		buf = jumps(buf, extended(m, bits.TrailingZeros32(open)), king, prey, empty)
	}
	return buf
}

// extended returns a capture with one more jump.
func extended(m games.Move, direction int) games.Move {
	from := target(m)
	return m&^newMove(0, 31) | newMove(0, bits.TrailingZeros32(landings[from][direction&3])) |
		games.Move(direction)<<(pathShift+2*bits.OnesCount32(captured(m))) | games.Move(neighbours[from][direction&3])<<32
}

// Play returns the position after a legal move.
func (p Position) Play(m games.Move) Position {
	from, to, taken := uint64(1)<<origin(m), uint64(1)<<target(m), uint64(captured(m))<<32
	crowned, clock := to&(lastRow|-(p.kings>>origin(m)&1)), uint8(0)
	if p.kings&from != 0 && taken == 0 {
		clock = p.clock + 1
	}
	men, kings := p.men&^(from|taken)|to&^crowned, p.kings&^(from|taken)|crowned
	return Position{bits.Reverse64(men), bits.Reverse64(kings), p.turn.Other(), clock}
}

// turned returns the same pieces with the other side to move.
func (p Position) turned() Position {
	return Position{men: bits.Reverse64(p.men), kings: bits.Reverse64(p.kings), turn: p.turn.Other()}
}

func (p Position) blocked() bool {
	own, kings, opposing := p.sides()
	empty := ^(own | opposing)
	return own&(upRight(empty)|upLeft(empty)) == 0 && kings&(downRight(empty)|downLeft(empty)) == 0 &&
		jumpers(own, kings, opposing) == 0
}

// Result gives the game to the side that moved last. Its margin is the lead in pieces, and at least
// 1 for a winner.
func (p Position) Result() games.Result {
	own, _, opposing := p.sides()
	lead := bits.OnesCount32(own) - bits.OnesCount32(opposing)
	if p.blocked() {
		lead = min(lead, -1)
	}
	return games.ByLeadOf(p.turn, lead)
}

// Planes writes the mover's men and kings, then the opponent's.
func (p Position) Planes(dst []uint64) {
	dst[0], dst[1], dst[2], dst[3] = uint64(uint32(p.men)), uint64(uint32(p.kings)), p.men>>32, p.kings>>32
}

func place(p Position, cell int, at games.Occupant) (Position, bool) {
	own := uint64(1) << p.cell(cell)
	p.men, p.kings = p.men&^(own|own<<32), p.kings&^(own|own<<32)
	piece := own << (32 * (at.Owner ^ p.turn))
	switch {
	case at.IsEmpty():
		return p, true
	case at.Kind == 0:
		p.men |= piece
	default:
		p.kings |= piece
	}
	return p, p.men&(lastRow|firstRow<<32) == 0
}
