// Package checkersbot is checkers with the faults of CheckersBot, the program that Garcia built on:
//   - A piece may stop after any jump of a capture.
//   - A king steps backwards only to its right, unless it is on that edge.
//   - A man that is crowned by a jump to its left may jump on as a king.
//   - A king may jump a piece on its own back row, and lands on the far row.
//   - A side that has no move loses, even when it is not its turn.
//   - Only the limit of 200 plies draws a game.
package checkersbot

import (
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
)

// Game has the name and the planes of checkers, so that its models can play here.
var Game = games.Define(spec())

func spec() games.Spec[position] {
	var start position
	for square := range 12 {
		start.squares[square], start.squares[31-square] = man, -man
	}
	return games.Spec[position]{
		Name: checkers.Game.Name(), Start: start,
		Board: checkers.Game.Board(), Pieces: checkers.Game.Pieces(),
		Draws: games.Draws[position]{MaxPlies: 200},
	}
}

const man, king = 1, 3

// board is as the mover sees it. Its own pieces are positive, and move to higher rows.
type board [32]int8

type position struct {
	squares board
	turn    games.Side
}

// at returns a dark square. As in NumPy, row -1 is the last.
func (b *board) at(row, column int) *int8 { return &b[(row+8)%8*4+column/2] }

// moved returns the board with a piece on another square, and crowned if that is on the last row.
func (b board) moved(row, column, down, right int) board {
	piece := *b.at(row, column)
	if row+down == 7 {
		piece = king
	}
	*b.at(row, column), *b.at(row+down, column+right) = 0, piece
	return b
}

// jumps appends the boards after each jump of a piece, and after each that can follow.
func (b board) jumps(all []board, row, column int) []board {
	piece := *b.at(row, column)
	for _, way := range [4][2]int{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		down, right := way[0], way[1]
		isOnBoard := row+down >= 0 && row+2*down < 8 && column+2*right >= 0 && column+2*right < 8
		if !isOnBoard || down < 0 && piece != king || *b.at(row+down, column+right) >= 0 || *b.at(row+2*down, column+2*right) != 0 {
			continue
		}
		next := b.moved(row, column, 2*down, 2*right)
		*next.at(row+down, column+right) = 0
		all = append(all, next)
		if *next.at(row+2*down, column+2*right) == piece {
			all = next.jumps(all, row+2*down, column+2*right)
		} else if right < 0 {
			all = next.jumps(append(all, next), row+2*down, column+2*right)
		}
	}
	return all
}

// steps appends the boards after each plain move of a piece.
func (b board) steps(all []board, row, column int) []board {
	ways := [][2]int{{1, 1}, {1, -1}}
	if *b.at(row, column) == king && column < 7 {
		ways = append(ways, [2]int{-1, 1})
	} else if *b.at(row, column) == king {
		ways = append(ways, [2]int{-1, -1})
	}
	for _, way := range ways {
		r, c := row+way[0], column+way[1]
		if r >= 0 && r < 8 && c >= 0 && c < 8 && *b.at(r, c) == 0 {
			all = append(all, b.moved(row, column, way[0], way[1]))
		}
	}
	return all
}

// successors returns the boards that the mover can make: by a jump if there is one.
func (b board) successors() (all []board) {
	for _, add := range []func([]board, int, int) []board{b.jumps, b.steps} {
		for square, piece := range b {
			if piece > 0 {
				row := square / 4
				all = add(all, row, square%4*2+1-row%2)
			}
		}
		if len(all) > 0 {
			break
		}
	}
	return all
}

// turned returns the board as the other side sees it.
func (b board) turned() board {
	slices.Reverse(b[:])
	for square := range b {
		b[square] = -b[square]
	}
	return b
}

func (p position) Turn() games.Side { return p.turn }

// Moves are places among the successors.
func (p position) Moves(buf []games.Move) []games.Move {
	if len(p.squares.turned().successors()) == 0 {
		return buf
	}
	for i := range p.squares.successors() {
		buf = append(buf, games.Move(i))
	}
	return buf
}

func (p position) Play(m games.Move) position {
	return position{squares: p.squares.successors()[m].turned(), turn: p.turn.Other()}
}

func (p position) Result() games.Result {
	if len(p.squares.successors()) == 0 {
		return games.Result{Winner: p.turn.Other()}
	}
	return games.Result{Winner: p.turn}
}

func (p position) Planes(dst []uint64) {
	for square, piece := range p.squares {
		if plane := slices.Index([]int8{man, king, -man, -king}, piece); plane >= 0 {
			dst[plane] |= 1 << square
		}
	}
}
