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
			name := fmt.Sprintf("%c%d", 'a'+x%26, y+1)
			if x >= 26 {
				name = fmt.Sprintf("%c%s", 'a'+x/26-1, name)
			}
			board.Cells = append(board.Cells, Cell{name, float64(x), float64(y)})
		}
	}
	return board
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

// Occupant is what stands on a cell.
type Occupant struct {
	Owner Side // Nobody on an empty cell
	Kind  int  // an index into the game's Pieces
}

// Occupants returns what stands on each cell of the board.
func Occupants(c Cursor) []Occupant {
	game, view := c.Game(), c.Here().At(0)
	kinds := len(game.pieces)
	occupants := make([]Occupant, len(game.board.Cells))
	for seen := range occupants {
		cell := seen
		if c.Turn() == Second {
			cell = game.board.Turned[seen]
		}
		occupants[cell].Owner = Nobody
		for plane := range 2 * kinds {
			if view.Has(plane, seen) {
				occupants[cell] = Occupant{Owner: c.Turn() ^ Side(plane/kinds), Kind: plane % kinds}
			}
		}
	}
	return occupants
}
