// Package breakthrough is Dan Troyka's Breakthrough, from 6×6 to 8×8. A pawn steps straight or diagonally
// forward, and captures only diagonally. The first side to reach the far row, or to take every pawn, wins.
//
// A set of squares is a uint64, row by row from the top left as the mover sees the board. So the mover's
// pawns go towards the lower bits.
package breakthrough

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/bitboard"
)

const smallest, usual = 6, 8

// Games is Breakthrough in each of its sizes.
var Games = []*games.Game{games.Define(spec(6)), games.Define(spec(7)), games.Define(spec(8))}

// board is what follows from a size.
type board struct {
	bitboard.Notation
	size                         int
	farRow, nearRow, left, right uint64
}

var boards = func() (all [usual + 1]board) {
	for size := smallest; size <= usual; size++ {
		b := board{Notation: bitboard.Notation{Board: games.Chessboard(size, size)}, size: size, farRow: 1<<size - 1}
		for row := range size {
			b.left |= 1 << (row * size)
		}
		b.nearRow, b.right = b.turned(b.farRow), b.turned(b.left)
		all[size] = b
	}
	return all
}()

// turned returns some squares as the other side sees them.
func (b *board) turned(squares uint64) uint64 { return bits.Reverse64(squares) >> (64 - b.size*b.size) }

// attacks returns the squares that the mover's pawns bear on, to their left and to their right.
func (b *board) attacks(pawns uint64) (left, right uint64) {
	return (pawns &^ b.left) >> (b.size + 1), (pawns &^ b.right) >> (b.size - 1)
}

func spec(size int) games.Spec[Position] {
	b := &boards[size]
	twoRows := b.farRow | b.farRow<<size
	start := Position{mine: b.turned(twoRows), theirs: twoRows, size: uint8(size)}
	s := games.Spec[Position]{
		Name: "breakthrough", Size: size, UsualSize: usual,
		Start:      start,
		Sides:      [2]string{"White", "Black"},
		Board:      b.Board,
		Pieces:     []games.Piece{{Name: "pawn", Symbols: [2]rune{'w', 'b'}, Worth: []int{100}}},
		Symmetries: [][]int{b.Board.Mirror()},
		Features:   features,
		Measure:    measure,
		MoveText:   moveText,
		ParseMove:  parseMove,
		MoveCells:  func(p Position, m games.Move) []int { return []int{p.cell(origin(m)), p.cell(target(m))} },
		HowToPlay:  howToPlay,
		Prompt:     games.Prompts[Position]("Choose a pawn.", "Choose where it goes."),
		Refusal:    refusal,
		Text:       Position.String,
		Parse:      start.parse,
		Place:      bitboard.Placer(start.parse),
		Captures:   captures,
		Over:       Position.lost,
		Legal:      legal,
	}
	if size == usual { // engines have no other
		s.Protocols, s.UCIVariant = []games.Protocol{games.UCI}, uciVariant
	}
	return s
}

// Position is a position of Breakthrough.
type Position struct {
	mine, theirs uint64
	turn         games.Side
	size         uint8
}

func newMove(from, to int) games.Move { return games.Move(from | to<<6) }
func origin(m games.Move) int         { return int(m & 63) }
func target(m games.Move) int         { return int(m >> 6 & 63) }

func captures(p Position, m games.Move) bool { return p.theirs>>target(m)&1 != 0 }

// lost reports the end of the game. While a side has pawns, its furthest can always move.
func (p Position) lost() bool { return p.mine == 0 || p.theirs&boards[p.size].nearRow != 0 }

// targets returns where some of the mover's pawns can go: to the left, straight on and to the right.
func (p Position) targets(pawns uint64) [3]uint64 {
	if p.lost() {
		return [3]uint64{}
	}
	left, right := boards[p.size].attacks(pawns)
	return [3]uint64{left &^ p.mine, pawns >> p.size &^ (p.mine | p.theirs), right &^ p.mine}
}

func legal(p Position, m games.Move) bool {
	targets := p.targets(p.mine & (1 << origin(m)))
	return (targets[0]|targets[1]|targets[2])>>target(m)&1 != 0
}

// Turn returns the side to move. White is First.
func (p Position) Turn() games.Side { return p.turn }

// Moves appends the legal moves.
func (p Position) Moves(buf []games.Move) []games.Move {
	for way, squares := range p.targets(p.mine) {
		for ; squares != 0; squares &= squares - 1 {
			to := bits.TrailingZeros64(squares)
			buf = append(buf, newMove(to+int(p.size)+1-way, to))
		}
	}
	return buf
}

// Play returns the position after a legal move.
func (p Position) Play(m games.Move) Position {
	p.mine ^= 1<<origin(m) | 1<<target(m)
	p.theirs &^= 1 << target(m)
	return p.turned()
}

// turned returns the same pawns with the other side to move.
func (p Position) turned() Position {
	b := &boards[p.size]
	return Position{mine: b.turned(p.theirs), theirs: b.turned(p.mine), turn: p.turn.Other(), size: p.size}
}

// Result gives a finished game to the side that moved last.
func (p Position) Result() games.Result { return games.Result{Winner: p.turn.Other()} }

// Planes writes the mover's pawns and the opponent's.
func (p Position) Planes(dst []uint64) { dst[0], dst[1] = p.mine, p.theirs }

var features = []games.Feature{
	{Name: "pawns", Scale: 2},   // the mover's less the opponent's
	{Name: "to-go", Scale: 4},   // the rows that the mover's furthest pawn has left
	{Name: "hanging", Scale: 1}, // the opponent's pawns that the mover can take, and that no other guards
	{Name: "opponent-to-go", Scale: 4},
	{Name: "opponent-hanging", Scale: 1},
}

func measure(p Position, dst []float32) {
	b := &boards[p.size]
	dst[0] = float32(bits.OnesCount64(p.mine) - bits.OnesCount64(p.theirs))
	for i, side := range [...]Position{p, p.turned()} {
		left, right := b.attacks(side.mine)
		guardsLeft, guardsRight := b.attacks(b.turned(side.theirs))
		dst[1+2*i] = float32(min(bits.TrailingZeros64(side.mine)/b.size, b.size))
		dst[2+2*i] = float32(bits.OnesCount64(side.theirs & (left | right) &^ b.turned(guardsLeft|guardsRight)))
	}
}

// cell turns a square as the mover sees it into a cell of the board, and back.
func (p Position) cell(square int) int {
	if p.turn == games.First {
		return square
	}
	return boards[p.size].Board.Turned[square]
}

// moveText writes a step as a2-a3, and a capture as a2xb3.
func moveText(p Position, m games.Move) string {
	b, separator := &boards[p.size], "-"
	if captures(p, m) {
		separator = "x"
	}
	return b.Name(p.cell(origin(m))) + separator + b.Name(p.cell(target(m)))
}

var errStep = errors.New("a pawn goes one row forward, and captures only diagonally")

func parseMove(p Position, text string) (games.Move, error) {
	b := &boards[p.size]
	cells, err := b.ReadCells(text, "a2-a3")
	if err != nil {
		return 0, err
	}
	m := newMove(p.cell(cells[0]), p.cell(cells[1]))
	switch {
	case p.mine>>origin(m)&1 == 0:
		return 0, fmt.Errorf("the mover has no pawn on %s", b.Name(cells[0]))
	case !legal(p, m):
		return 0, errStep
	}
	return m, nil
}

// String writes the squares from the top left as X for White, O for Black or -, then the side to move.
func (p Position) String() string {
	whites := [...]Position{p, p.turned()}[p.turn]
	return boards[p.size].Write(p.turn, bitboard.FromWord(whites.mine), bitboard.FromWord(whites.theirs))
}

// parse reads a position of the same size.
func (p Position) parse(text string) (Position, error) {
	b := &boards[p.size]
	turn, pawns, err := b.Read(fromFEN(text))
	if err != nil {
		return p, err
	}
	p.mine, p.theirs = pawns[games.First].Word(), pawns[games.Second].Word()
	if turn == games.Second {
		p = p.turned()
	}
	if p.turned().lost() {
		return p, errors.New("the side to move has already won")
	}
	return p, nil
}
