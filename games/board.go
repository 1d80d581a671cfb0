package games

import (
	"fmt"
	"slices"
)

// Board is where the pieces stand.
type Board struct {
	Cells []Cell
	// Lines join cells on a board that is drawn as points and lines rather than as squares.
	Lines [][2]int
	// Turned is for games in which Second sees the board from the other end. It gives, for each
	// cell of Second's planes, the cell of the board.
	Turned []int
	// Hexagonal draws the cells as hexagons, in rows.
	Hexagonal bool
	// Goals are the cells that are marked with each side's colour, such as the edges that it must join.
	Goals [2][]int
}

func (b Board) hasOwnCells() bool {
	named := slices.Concat(b.Goals[First], b.Goals[Second])
	for _, line := range b.Lines {
		named = append(named, line[:]...)
	}
	return len(named) == 0 || slices.Min(named) >= 0 && slices.Max(named) < len(b.Cells)
}

// Cell is a place for a piece. X grows to the right and Y downwards; neighbours are about 1 apart.
type Cell struct {
	Name string
	X, Y float64
}

// Neighbours returns, for each cell, those that its lines lead to. On a board without lines they are
// the cells that touch it, at a corner too.
func (b Board) Neighbours() [][]int {
	const reach = 1.5 // a little more than a square's diagonal
	neighbours := make([][]int, len(b.Cells))
	for _, line := range b.Lines {
		neighbours[line[0]] = append(neighbours[line[0]], line[1])
		neighbours[line[1]] = append(neighbours[line[1]], line[0])
	}
	for i := 0; len(b.Lines) == 0 && i < len(b.Cells); i++ {
		for j, other := range b.Cells {
			dx, dy := other.X-b.Cells[i].X, other.Y-b.Cells[i].Y
			if j != i && float64(dx*dx)+float64(dy*dy) < reach*reach {
				neighbours[i] = append(neighbours[i], j)
			}
		}
	}
	return neighbours
}

// Grid returns a rectangular board. Its cells are numbered row by row from a1 at the top left.
func Grid(width, height int) Board {
	var board Board
	for y := range height {
		for x := range width {
			board.Cells = append(board.Cells, Cell{cellName(x, y), float64(x), float64(y)})
		}
	}
	return board
}

// Chessboard returns a [Grid] whose rows count upwards, so that a1 is at the bottom left. Second sees
// it from the other end: the last cell is its first.
func Chessboard(width, height int) Board {
	board := Grid(width, height)
	for i := range board.Cells {
		board.Cells[i].Name = cellName(i%width, height-1-i/width)
		board.Turned = append(board.Turned, len(board.Cells)-1-i)
	}
	return board
}

// HexGrid returns a [Grid] of hexagons, in which each row lies half a cell to the right of the one above.
// A cell has six neighbours.
func HexGrid(width, height int) Board {
	const rowPitch = 0.875 // near √3/2, and exact in binary, so that equal steps have equal lengths
	board := Grid(width, height)
	board.Hexagonal = true
	for i, cell := range board.Cells {
		board.Cells[i].X, board.Cells[i].Y = cell.X+float64(cell.Y/2), cell.Y*rowPitch
	}
	return board
}

func cellName(column, row int) string {
	const letters = 26
	name := fmt.Sprintf("%c%d", 'a'+column%letters, row+1)
	if column >= letters {
		name = fmt.Sprintf("%c%s", 'a'+column/letters-1, name)
	}
	return name
}

// Mirror returns the symmetry that swaps left and right, or nil if the board lacks it.
func (b Board) Mirror() []int { return b.image(true, false, false) }

// Symmetries returns all of a square's eight rotations and reflections that fit the board.
func (b Board) Symmetries() [][]int {
	var all [][]int
	for i := range 8 {
		if images := b.image(i&1 != 0, i&2 != 0, i&4 != 0); images != nil {
			all = append(all, images)
		}
	}
	return all
}

// image reflects the board in its middle column, its middle row and its diagonal, as asked.
func (b Board) image(flipX, flipY, transpose bool) []int {
	xs, ys := b.Axes()
	images := make([]int, len(b.Cells))
	for i, cell := range b.Cells {
		x, y := slices.Index(xs, cell.X), slices.Index(ys, cell.Y)
		if flipX {
			x = len(xs) - 1 - x
		}
		if flipY {
			y = len(ys) - 1 - y
		}
		if transpose {
			x, y = y, x
		}
		if x >= len(xs) || y >= len(ys) {
			return nil
		}
		images[i] = slices.IndexFunc(b.Cells, func(c Cell) bool { return c.X == xs[x] && c.Y == ys[y] })
		if images[i] < 0 {
			return nil
		}
	}
	return images
}

// Axes returns the distinct coordinates of the cells, in order.
func (b Board) Axes() (xs, ys []float64) {
	for _, cell := range b.Cells {
		xs, ys = append(xs, cell.X), append(ys, cell.Y)
	}
	slices.Sort(xs)
	slices.Sort(ys)
	return slices.Compact(xs), slices.Compact(ys)
}
