package models

import (
	"slices"

	"github.com/spar/spar/games"
)

// PlaceShape returns a table that reads some cells, and their images under the game's symmetries. One that slides
// reads them wherever else they fit on the board instead.
func PlaceShape(game *games.Game, cells []int, slides bool) TupleTable {
	if !slides {
		return TupleTable{Placements: ImagesOf(game, cells).Reads()}
	}
	board := game.Board()
	table := TupleTable{Placements: [][]int{cells}}
	for first, at := range board.Cells {
		from := board.Cells[cells[0]]
		var moved []int
		for _, cell := range cells {
			moved = append(moved, cellAt(board, board.Cells[cell].X+at.X-from.X, board.Cells[cell].Y+at.Y-from.Y))
		}
		if first != cells[0] && !slices.Contains(moved, -1) {
			table.Placements = append(table.Placements, moved)
		}
	}
	return table
}

// ImagesOf returns a table with a placement for each of the game's symmetries, of which some may read the same cells.
func ImagesOf(game *games.Game, cells []int) (table TupleTable) {
	for _, images := range game.Symmetries() {
		image := make([]int, len(cells))
		for i, cell := range cells {
			image[i] = images[cell]
		}
		table.Placements = append(table.Placements, image)
	}
	return table
}

// Reads returns the placements that a pattern network reads: all but those that have an earlier one's cells in another order.
func (table TupleTable) Reads() (reads [][]int) {
	for _, cells := range table.Placements {
		if !slices.ContainsFunc(reads, func(other []int) bool { return holds(other, cells) }) {
			reads = append(reads, cells)
		}
	}
	return reads
}

// IsSame reports whether another table reads the same cells.
func (table TupleTable) IsSame(other TupleTable) bool {
	first := table.Placements[0]
	return len(table.Placements) == len(other.Placements) && slices.ContainsFunc(other.Placements, func(cells []int) bool {
		return len(cells) == len(first) && holds(cells, first)
	})
}

// Slides reports whether the table reads cells that no symmetry takes its first placement to.
func (table TupleTable) Slides(game *games.Game) bool {
	images := ImagesOf(game, table.Placements[0]).Placements
	return slices.ContainsFunc(table.Placements, func(cells []int) bool {
		return !slices.ContainsFunc(images, func(image []int) bool { return holds(image, cells) })
	})
}

// Reads returns the tables' reads for one position, as a pattern network would make them.
func (t *Tuples) Reads() (reads int) {
	for _, table := range t.Tables {
		reads += len(table.Reads())
	}
	return reads
}

// MostCells returns the length of the longest tuple that a game can have.
func MostCells(game *games.Game) int { return mostCells(game.Planes()+1, maxTableSize) }
