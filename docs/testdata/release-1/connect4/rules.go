package main

import (
	"math/bits"

	"github.com/spar/spar/games"
)

// Position is a position of Connect Four. Its sets have a bit for each cell, row by row from the top left.
type Position struct {
	mine, theirs uint64 // the discs of the side to move, and of its opponent
}

const (
	width, height = 7, 6
	everywhere    = 1<<(width*height) - 1
	leftColumn    = everywhere / (1<<width - 1)
)

// Turn returns the side to move.
func (p Position) Turn() games.Side { return games.Side(bits.OnesCount64(p.mine|p.theirs) % 2) }

// Moves appends the columns that have room, unless the last move won.
func (p Position) Moves(buf []games.Move) []games.Move {
	if hasFour(p.theirs) {
		return buf
	}
	for column := range games.Move(width) {
		if (p.mine|p.theirs)>>column&1 == 0 {
			buf = append(buf, column)
		}
	}
	return buf
}

// Play drops a disc into a column, and gives the opponent the move.
func (p Position) Play(column games.Move) Position {
	return Position{mine: p.theirs, theirs: p.mine | p.landings()&(leftColumn<<column)}
}

// Result says who won a finished game.
func (p Position) Result() games.Result {
	if hasFour(p.theirs) {
		return games.Result{Winner: p.Turn().Other()}
	}
	return games.Result{Winner: games.Nobody}
}

// Planes shows the board to an evaluator: the mover's discs, then the opponent's.
func (p Position) Planes(dst []uint64) { dst[0], dst[1] = p.mine, p.theirs }

// landings returns the lowest empty cell of each column.
func (p Position) landings() uint64 {
	empty := everywhere &^ (p.mine | p.theirs)
	return empty &^ (empty >> width)
}

// directions holds the step from one cell of a line to the next, and the cells where a line can begin.
var directions = [...]struct{ step, starts uint64 }{
	{1, leftColumn * 0b1111},
	{width, everywhere},
	{width + 1, leftColumn * 0b1111},
	{width - 1, leftColumn * 0b1111000},
}

func hasFour(discs uint64) bool {
	for _, d := range directions {
		if pairs := discs & (discs >> d.step); pairs&(pairs>>(2*d.step))&d.starts != 0 {
			return true
		}
	}
	return false
}
