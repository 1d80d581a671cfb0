// Package othello is the game of Othello.
//
// A set of squares is a uint64, numbered row by row from a1 at the top left:
//
//	    a  b  c  d  e  f  g  h
//	1   0  1  2  3  4  5  6  7
//	2   8  9 10 11 12 13 14 15
//	⋮
//	8  56 57 58 59 60 61 62 63
//
// So a shift by 1 steps along a row, by 8 along a column, and by 7 or 9 along a diagonal. A move is
// the number of its square.
package othello

import (
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/bitboard"
)

var board = games.Grid(8, 8)

const usualSize = 8

// Game is Othello on its usual board.
var Game = games.Define(spec())

// Games is Othello in each of its sizes, the usual one first.
var Games = []*games.Game{Game, games.Define(otherSpec(6)), games.Define(otherSpec(10))}

func spec() games.Spec[Position] {
	return games.Spec[Position]{
		Name:            "othello",
		Size:            usualSize,
		UsualSize:       usualSize,
		Start:           Position{mine: 1<<28 | 1<<35, theirs: 1<<27 | 1<<36},
		Sides:           [2]string{"Black", "White"},
		Board:           board,
		Pieces:          []games.Piece{{Name: "disc", Worth: squareWeights(usualSize)}},
		Symmetries:      board.Symmetries(),
		Features:        features,
		Measure:         measure,
		MoveText:        func(_ Position, m games.Move) string { return board.Cells[m].Name },
		ParseMove:       parseMove,
		MoveWidth:       2,
		MoveCells:       func(_ Position, m games.Move) []int { return []int{int(m)} },
		HowToPlay:       howToPlay,
		Prompt:          games.Prompts[Position](prompt),
		Refusal:         func(p Position, cells []int) string { return refusal((p.mine|p.theirs)>>cells[0]&1 != 0) },
		Text:            Position.String,
		Parse:           parse,
		Place:           bitboard.Placer(parse),
		Formats:         []games.Format{games.GGF, games.WTHOR, games.League},
		Protocols:       []games.Protocol{games.NBoard},
		Draws:           games.Draws[Position]{MaxPlies: 200}, // out of reach: 62 discs, a pass before each
		Solver:          games.Solver[Position]{Solve: solve, Left: empties, Winner: solveWinner, Reach: reach},
		OpeningPlies:    8,
		PerftCountsEnds: true,
		Over:            func(p Position) bool { return stuck(p.mine, p.theirs) },
		Vector:          vector(),
	}
}

// squareWeights returns the standard weights of Lucas and Runarsson (2006). On another board, a square
// has the weight of the one that lies as far from its corner.
func squareWeights(size int) []int {
	quarter := [4][4]int{
		{100, -25, 10, 5},
		{-25, -25, 1, 1},
		{10, 1, 5, 2},
		{5, 1, 2, 1},
	}
	weights := make([]int, size*size)
	for square := range weights {
		row, column := square/size, square%size
		weights[square] = quarter[min(row, size-1-row, 3)][min(column, size-1-column, 3)]
	}
	return weights
}

// Position is a position of Othello.
type Position struct {
	mine, theirs uint64 // the discs of the side to move, and of its opponent
	turn         games.Side
}

// Turn returns the side to move. Black is First.
func (p Position) Turn() games.Side { return p.turn }

// Moves appends the legal moves: the squares in order, or a pass if only the opponent can move.
func (p Position) Moves(buf []games.Move) []games.Move {
	squares := legal(p.mine, p.theirs)
	if squares == 0 && legal(p.theirs, p.mine) != 0 {
		return append(buf, games.Pass)
	}
	for ; squares != 0; squares &= squares - 1 {
		buf = append(buf, games.Move(bits.TrailingZeros64(squares)))
	}
	return buf
}

// Play returns the position after a legal move.
func (p Position) Play(m games.Move) Position {
	var gained uint64
	if m != games.Pass {
		disc := uint64(1) << (m & 63)
		gained = disc | flips(p.mine, p.theirs, disc)
	}
	return Position{mine: p.theirs &^ gained, theirs: p.mine | gained, turn: p.turn.Other()}
}

// Result returns Black's lead in discs. When the game is over, the winner gets the empty squares.
func (p Position) Result() games.Result {
	black, white := p.discs()
	if stuck(black, white) {
		return games.ByMargin(finalMargin(black, white))
	}
	return games.ByMargin(bits.OnesCount64(black) - bits.OnesCount64(white))
}

// Planes writes the mover's discs and the opponent's.
func (p Position) Planes(dst []uint64) { dst[0], dst[1] = p.mine, p.theirs }

func (p Position) discs() (black, white uint64) {
	if p.turn == games.First {
		return p.mine, p.theirs
	}
	return p.theirs, p.mine
}

// stuck reports that neither side can move.
func stuck(mine, theirs uint64) bool { return legal(mine, theirs) == 0 && legal(theirs, mine) == 0 }
