package main

import (
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/bitboard"
)

// These are the rules of Clobber. The board starts full, with the sides' stones on alternate cells. A stone
// moves onto an opposing one beside it, and takes it. The first side that cannot move loses.

const width, height = 6, 5

// grid numbers the cells row by row from the top left, and moves sets of them about.
var grid = bitboard.NewGrid(width, height)

// Position is a value that never changes: Play returns a new one.
type Position struct {
	mine, theirs bitboard.Set // the stones of the side to move, and of its opponent
	turn         games.Side
}

func start() Position {
	light := grid.Where(func(x, y int) bool { return (x+y)%2 == 0 })
	return Position{mine: light, theirs: grid.All.Without(light), turn: games.First}
}

// A move is any number that you choose. This one holds two cells.
func newMove(from, to int) games.Move  { return games.Move(from*bitboard.MaxCells + to) }
func ends(m games.Move) (from, to int) { return int(m / bitboard.MaxCells), int(m % bitboard.MaxCells) }

// Turn returns the side to move.
func (p Position) Turn() games.Side { return p.turn }

// Moves appends the legal moves, always in the same order. When there are none, the game is over.
func (p Position) Moves(buf []games.Move) []games.Move {
	steps := [...]struct {
		direction bitboard.Direction
		cells     int
	}{{bitboard.North, -width}, {bitboard.East, 1}, {bitboard.South, width}, {bitboard.West, -1}}
	for _, step := range steps {
		for to := range grid.Step(p.mine, step.direction).And(p.theirs).Cells() {
			buf = append(buf, newMove(to-step.cells, to))
		}
	}
	return buf
}

// Play returns the position after a legal move, in which the opponent is to move.
func (p Position) Play(m games.Move) Position {
	from, to := ends(m)
	moved := p.mine.Without(bitboard.Of(from)).Or(bitboard.Of(to))
	return Position{mine: p.theirs.Without(bitboard.Of(to)), theirs: moved, turn: p.turn.Other()}
}

// Result says who won a finished game: here, the side that moved last.
func (p Position) Result() games.Result { return games.Result{Winner: p.turn.Other()} }

// Planes shows the board to an evaluator: the mover's stones, then the opponent's.
func (p Position) Planes(dst []uint64) {
	grid.Put(dst, 0, p.mine)
	grid.Put(dst, 1, p.theirs)
}
