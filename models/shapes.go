package models

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spar/spar/games"
)

// TupleShape says how large a new n-tuple network is.
type TupleShape struct {
	Cells      int // the most in a tuple; 0 is as many as give 20,000 weights
	Placements int // shapes are added until there are this many
	Phases     int
}

// NewTuples returns a network of zero weights, on the board's straight lines and then on its
// rectangles, from the corners inwards. Tuples that the game's symmetries map to each other share a table.
func NewTuples(game *games.Game, in Inputs, shape TupleShape, output Activation) (*Tuples, error) {
	board, states := game.Board(), 2*len(game.Pieces())+1
	if in.Board != Planes {
		return nil, errors.New("n-tuples need the board among the inputs, with encoding=planes")
	}
	most := shape.Cells
	for shape.Cells == 0 && tableSize(states, most+1) <= 20_000 {
		most++
	}
	t := &Tuples{Phases: min(max(shape.Phases, 1), len(board.Cells)+1), Output: output}
	t.Linear = make([]float32, t.Phases*(1+len(in.Features)))
	placements, weights, seen := 0, 0, map[string]bool{}
	set := func(cells []int) string { return fmt.Sprint(slices.Sorted(slices.Values(cells))) }
	for _, cells := range slices.Concat(lines(board, most), rectangles(board, most)) {
		if seen[set(cells)] || placements >= shape.Placements {
			continue
		}
		var table TupleTable
		for _, images := range game.Symmetries() {
			image := make([]int, len(cells))
			for i, cell := range cells {
				image[i] = images[cell]
			}
			// Exact symmetry takes the same cells in each of their orders.
			if !seen[set(image)] || in.Symmetric {
				seen[set(image)], table.Placements = true, append(table.Placements, image)
			}
		}
		size := tableSize(states, len(cells))
		placements, weights = placements+len(table.Placements), weights+t.Phases*size
		if size > maxTableSize || weights > maxTupleWeights || placements > maxPlacements {
			return nil, errLargeTuples
		}
		table.Weights = make([]float32, t.Phases*size)
		t.Tables = append(t.Tables, table)
	}
	return t, nil
}

// lines returns the runs of cells along the rows, columns and diagonals, long ones in overlapping parts.
func lines(board games.Board, most int) (all [][]int) {
	const shortest = 4 // a run of fewer cells is not worth a table, unless no tuple is longer
	directions := [][2]float64{{1, 0}, {0, 1}, {1, 1}, {1, -1}}
	for _, step := range directions {
		for first, cell := range board.Cells {
			if cellAt(board, cell.X-step[0], cell.Y-step[1]) >= 0 {
				continue // the run begins further back
			}
			if run := runFrom(board, first, step); len(run) >= min(shortest, most) {
				all = append(all, overlappingParts(run, most)...)
			}
		}
	}
	return all
}

// cellAt returns the cell at a point, or -1.
func cellAt(board games.Board, x, y float64) int {
	const tolerance = 0.01 // coordinates need not be whole numbers
	return slices.IndexFunc(board.Cells, func(c games.Cell) bool { return math.Abs(c.X-x)+math.Abs(c.Y-y) < tolerance })
}

// runFrom returns the cells from one to the edge of the board.
func runFrom(board games.Board, cell int, step [2]float64) (run []int) {
	for cell >= 0 {
		run = append(run, cell)
		cell = cellAt(board, board.Cells[cell].X+step[0], board.Cells[cell].Y+step[1])
	}
	return run
}

// overlappingParts covers a run with parts of at most some length, each half a length after the one
// before. The last part ends where the run does.
func overlappingParts(run []int, length int) (parts [][]int) {
	last := max(len(run)-length, 0)
	for first := 0; first < last; first += max(length/2, 1) {
		parts = append(parts, run[first:first+length])
	}
	return append(parts, run[last:])
}

// rectangles returns the cells in the largest windows that are at least two wide, the nearest to a corner first.
func rectangles(board games.Board, most int) (all [][]int) {
	xs, ys := board.Axes()
	within := func(x, y, width, height int) (cells []int) {
		for i, c := range board.Cells {
			if c.X >= xs[x] && c.X <= xs[x+width-1] && c.Y >= ys[y] && c.Y <= ys[y+height-1] {
				cells = append(cells, i)
			}
		}
		return cells
	}
	type window struct {
		cells  []int
		inward int
	}
	var windows []window
	for width := min(2, len(xs)); width <= min(len(xs), max(most/2, 2)+1); width++ {
		height := min(2, len(ys))
		for height < len(ys) && len(within(0, 0, width, height+1)) <= most {
			height++
		}
		for x := range len(xs) - width + 1 {
			for y := range len(ys) - height + 1 {
				if cells := within(x, y, width, height); len(cells) > 0 && len(cells) <= most {
					windows = append(windows, window{cells, min(x, len(xs)-width-x) + min(y, len(ys)-height-y)})
				}
			}
		}
	}
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Or(a.inward-b.inward, len(b.cells)-len(a.cells)) })
	for _, w := range windows {
		all = append(all, w.cells)
	}
	return all
}
