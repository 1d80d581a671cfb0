// Package chess is the game of chess.
//
// A set of squares is a uint64, as the side to move sees the board: its own first rank is bits 0 to
// 7, from the a file. Black's view is White's upside down, so the rules are written for one side.
//
//	56 57 58 59 60 61 62 63
//	⋮
//	 8  9 10 11 12 13 14 15
//	 0  1  2  3  4  5  6  7
//	 a  b  c  d  e  f  g  h
package chess

import (
	"math/bits"

	"github.com/spar/spar/games"
)

// Game is chess.
var Game = games.Define(spec())

// The kinds of piece, in the order of their planes.
const (
	pawn = iota
	knight
	bishop
	rook
	queen
	king
)

var worth = [6]int{1, 3, 3, 5, 9, 0} // in pawns

const letters = "PNBRQKpnbrqk"

func spec() games.Spec[Position] {
	var board games.Board
	for square := range 64 {
		board.Cells = append(board.Cells, games.Cell{Name: squareName(square), X: float64(square % 8), Y: float64(7 - square/8)})
		board.Turned = append(board.Turned, square^56)
	}
	var pieces []games.Piece
	for kind, name := range []string{"pawn", "knight", "bishop", "rook", "queen", "king"} {
		pieces = append(pieces, games.Piece{Name: name, Symbols: [2]rune{rune(letters[kind]), rune(letters[6+kind])}, Worth: []int{100 * worth[kind]}})
	}
	start, _ := parse("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1") // it is valid
	return games.Spec[Position]{
		Name:      "chess",
		Start:     start,
		Sides:     [2]string{"White", "Black"},
		Board:     board,
		Pieces:    pieces,
		Features:  features,
		Measure:   measure,
		MoveText:  moveText,
		ParseMove: parseMove,
		MoveCells: func(p Position, m games.Move) []int { return []int{p.cell(origin(m)), p.cell(target(m))} },
		HowToPlay: howToPlay,
		Prompt:    prompt,
		Refusal:   refusal,
		Text:      Position.String,
		Parse:     parse,
		Place:     place,
		Formats:   []games.Format{games.PGN},
		Protocols: []games.Protocol{games.UCI},
		Draws: games.Draws[Position]{
			Clock: func(p Position) int { return int(p.clock) }, ClockLimit: 100,
			Repetitions: 3, Key: func(p Position) Position { p.clock, p.number = 0, 0; return p },
			Dead: func(p Position) bool { return p.dead() },
		},
		Captures: captures,
		Ending:   ending,
		Over:     func(p Position) bool { return p.over() },
	}
}

// Position is a position of chess.
type Position struct {
	own       uint64    // the mover's pieces
	kinds     [6]uint64 // both sides' pieces of each kind
	number    uint16    // of the move, for FEN
	clock     uint16    // the plies since a capture or a pawn's move
	castling  uint8     // the rights of the mover in the low two bits, and of the opponent in the next
	enPassant uint8     // the square on which a pawn can legally be taken in passing, or 0
	turn      games.Side
}

const (
	kingSide  = 1
	queenSide = 2
)

// rights gives the castling rights that are lost when a piece leaves a square or is taken on it.
var rights = [64]uint8{0: queenSide, 4: kingSide | queenSide, 7: kingSide, 56: queenSide << 2, 63: kingSide << 2}

// A move is its two squares, and the kind that a pawn becomes. Castling is the king's move.
func newMove(from, to, becomes int) games.Move { return games.Move(from | to<<6 | becomes<<12) }
func origin(m games.Move) int                  { return int(m & 63) }
func target(m games.Move) int                  { return int(m >> 6 & 63) }
func promotion(m games.Move) int               { return int(m >> 12) }

// Turn returns the side to move. White is First.
func (p Position) Turn() games.Side { return p.turn }

func (p *Position) occupied() uint64 {
	return p.kinds[pawn] | p.kinds[knight] | p.kinds[bishop] | p.kinds[rook] | p.kinds[queen] | p.kinds[king]
}

// kindOn returns the kind of piece on an occupied square.
func (p *Position) kindOn(square int) int {
	on := func(kind int) int { return int(p.kinds[kind]>>(square&63)&1) * kind }
	return on(knight) + on(bishop) + on(rook) + on(queen) + on(king)
}

// Play returns the position after a legal move.
func (p Position) Play(m games.Move) Position {
	from, to := uint64(1)<<origin(m), uint64(1)<<target(m)
	kind, emptied := p.kindOn(origin(m)), from|to
	p.clock++
	if kind == pawn || p.occupied()&to != 0 {
		p.clock = 0
	}
	if kind == pawn && target(m) == int(p.enPassant) {
		emptied |= to >> 8
	}
	for k := range p.kinds {
		p.kinds[k] &^= emptied
	}
	p.kinds[max(kind, promotion(m))] |= to
	p.own ^= from | to
	if kind == king && origin(m) == 4 && to&(1<<2|1<<6) != 0 {
		corner, beside := uint64(1)<<(target(m)/4*7), uint64(1)<<(2+target(m)/2)
		p.kinds[rook] ^= corner | beside
		p.own ^= corner | beside
	}
	p.castling &^= rights[origin(m)] | rights[target(m)]
	p.number += uint16(p.turn)
	p.swapSides()
	if kind == pawn && to == from<<16 {
		p.offerEnPassant(target(m) ^ 56 + 8)
	}
	return p
}

// swapSides gives the move to the other side, and turns the board for it.
func (p *Position) swapSides() {
	p.own = bits.ReverseBytes64(p.occupied() &^ p.own)
	for k, set := range &p.kinds {
		p.kinds[k] = bits.ReverseBytes64(set)
	}
	p.castling, p.enPassant, p.turn = p.castling>>2|p.castling&3<<2, 0, p.turn.Other()
}

// offerEnPassant notes the square only if the capture is legal, so that it does not hide a repetition.
func (p *Position) offerEnPassant(square int) {
	p.enPassant = uint8(square)
	if p.enPassantTakers() == 0 {
		p.enPassant = 0
	}
}

// material returns the mover's lead in pawns.
func (p *Position) material() (lead int) {
	for kind, set := range &p.kinds {
		lead += worth[kind] * (bits.OnesCount64(set&p.own) - bits.OnesCount64(set&^p.own))
	}
	return lead
}

// Result tells checkmate from stalemate. Its margin is the lead in material, and at least 1 for a winner.
func (p Position) Result() games.Result {
	result := games.Result{Winner: games.Nobody, Margin: p.material()}
	if p.checkers() != 0 && p.over() {
		result = games.Result{Winner: p.turn.Other(), Margin: min(result.Margin, -1)}
	}
	if p.turn == games.Second {
		result.Margin = -result.Margin
	}
	return result
}

// dead reports that no mate is possible: there is just one knight, or bishops on one colour alone.
func (p *Position) dead() bool {
	const dark = 0xaa55aa55aa55aa55
	knights, bishops := p.kinds[knight], p.kinds[bishop]
	return p.kinds[pawn]|p.kinds[rook]|p.kinds[queen] == 0 &&
		(bishops == 0 && knights&(knights-1) == 0 || knights == 0 && (bishops&dark == 0 || bishops&^dark == 0))
}

// Planes writes the mover's pawns, knights, bishops, rooks, queens and king, then the opponent's.
func (p Position) Planes(dst []uint64) {
	for kind, set := range &p.kinds {
		dst[kind], dst[6+kind] = set&p.own, set&^p.own
	}
}

// place leaves the kings where they are, and drops the rights to castle and to capture en passant.
func place(p Position, cell int, at games.Occupant) (Position, bool) {
	square := uint64(1) << p.cell(cell)
	if p.kinds[king]&square != 0 || !at.IsEmpty() && (at.Kind == king || at.Kind == pawn && square&(rank1|rank8) != 0) {
		return p, false
	}
	for kind := range p.kinds {
		p.kinds[kind] &^= square
	}
	p.own, p.castling, p.enPassant = p.own&^square, 0, 0
	if !at.IsEmpty() {
		p.kinds[at.Kind] |= square
	}
	if at.Owner == p.turn {
		p.own |= square
	}
	waiting := p
	waiting.swapSides()
	return p, waiting.checkers() == 0
}
