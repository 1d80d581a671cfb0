package main

import (
	"slices"
	"strings"

	"github.com/spar/spar/games"
)

// lines are the rows of three points. A side that holds a whole one has a mill.
var lines = []string{
	"a7 d7 g7", "b6 d6 f6", "c5 d5 e5", "a4 b4 c4", "e4 f4 g4", "c3 d3 e3", "b2 d2 f2", "a1 d1 g1",
	"a1 a4 a7", "b2 b4 b6", "c3 c4 c5", "d5 d6 d7", "d1 d2 d3", "e3 e4 e5", "f2 f4 f6", "g1 g4 g7",
}

const (
	points     = 24
	everywhere = 1<<points - 1
)

var board, mills, neighbours = layOut()

// layOut returns the board, each mill as a set of points, and the set of each point's neighbours.
func layOut() (board games.Board, mills []uint64, neighbours [points]uint64) {
	for _, cell := range games.Chessboard(7, 7).Cells {
		if strings.Contains(strings.Join(lines, " "), cell.Name) {
			board.Cells = append(board.Cells, cell)
		}
	}
	for _, line := range lines {
		var row []int
		for name := range strings.FieldsSeq(line) {
			row = append(row, slices.IndexFunc(board.Cells, func(c games.Cell) bool { return c.Name == name }))
		}
		mills = append(mills, 1<<row[0]|1<<row[1]|1<<row[2])
		board.Lines = append(board.Lines, [2]int{row[0], row[1]}, [2]int{row[1], row[2]})
	}
	for point, others := range board.Neighbours() {
		for _, other := range others {
			neighbours[point] |= 1 << other
		}
	}
	return board, mills, neighbours
}

// inMills returns those of a side's men that stand in a mill.
func inMills(men uint64) (safe uint64) {
	for _, mill := range mills {
		if men&mill == mill {
			safe |= mill
		}
	}
	return safe
}
