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
	find := func(x, y float64) int {
		return slices.IndexFunc(board.Cells, func(c games.Cell) bool { return math.Abs(c.X-x)+math.Abs(c.Y-y) < 0.01 })
	}
	for _, step := range [][2]float64{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
		for i, cell := range board.Cells {
			var run []int
			for next := i; next >= 0 && find(cell.X-step[0], cell.Y-step[1]) < 0; next = find(board.Cells[next].X+step[0], board.Cells[next].Y+step[1]) {
				run = append(run, next)
			}
			for first := 0; len(run) >= min(4, most); first += max(most/2, 1) {
				if first = min(first, max(len(run)-most, 0)); first+most >= len(run) {
					all = append(all, run[first:])
					break
				}
				all = append(all, run[first:first+most])
			}
		}
	}
	return all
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
