package models

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spar/spar/games"
)

// TupleShape says how large some new [Tuples] are.
type TupleShape struct {
	Cells      int // the most in a tuple; 0 is as many as give 20,000 entries
	Placements int // shapes are added until there are this many
	Phases     int
	// Neighbourhoods adds tuples that suit any board, with tables that are shared across it. A symmetric model has none.
	Neighbourhoods bool
	// Tables, if there are any, take the place of the tuples that the other fields describe.
	Tables []TupleTable
}

// NewTuples returns an n-tuple network of zero weights, on the board's straight lines and then on its
// rectangles, from the corners inwards. Tuples that the game's symmetries map to each other share a table.
func NewTuples(game *games.Game, in Inputs, shape TupleShape, output Activation) (*Tuples, error) {
	t, l, err := shape.layOut(game, in, false)
	if err != nil {
		return nil, err
	}
	t.Output, t.Linear = output, make([]float32, t.Phases*(1+len(in.Features)))
	weights := len(t.Linear)
	for i, table := range t.Tables {
		size := t.Phases * l.tableSize(table)
		weights += size
		if weights > maxTupleWeights {
			return nil, errLargeTuples
		}
		t.Tables[i].Weights = make([]float32, size)
	}
	return t, nil
}

// NewPatterns returns a pattern network on such tuples, which values every position at 0. Its vectors
// have a width, and its values are to be about as large as scale.
func NewPatterns(game *games.Game, in Inputs, shape TupleShape, width int, scale float32) (*Tuples, error) {
	t, l, err := shape.layOut(game, in, true)
	if err = cmp.Or(err, checkWidth(width)); err != nil {
		return nil, err
	}
	if shape.Phases > t.Phases && l.board > 0 {
		return nil, fmt.Errorf("the board has room for %d phases, not %d", t.Phases, shape.Phases)
	}
	if t.vectorCount(l)*width > maxVectorWeights {
		return nil, errLargeTuples
	}
	t.Output = Linear
	t.Vectors = &Vectors{
		Width:   width,
		Scale:   scale,
		Biases:  make([]float32, t.Phases*width),
		Weights: slices.Repeat([]float32{1, -1}, t.Phases*width/2),
		Entries: make([]int16, t.vectorCount(l)*width),
	}
	return t, t.check(l)
}

// Systematic returns the tables that a new pattern network of some shape has, with no entries.
func (shape TupleShape) Systematic(game *games.Game, in Inputs) ([]TupleTable, error) {
	t, _, err := shape.layOut(game, in, true)
	if err != nil {
		return nil, err
	}
	return t.Tables, nil
}

// layOut returns tuples that have their placements, and no entries yet.
func (shape TupleShape) layOut(game *games.Game, in Inputs, hasVectors bool) (*Tuples, *layout, error) {
	board, states := game.Board(), game.Planes()+1
	l, err := in.layOut(game)
	switch {
	case err != nil:
		return nil, nil, err
	case in.Board == NoBoard && hasVectors:
		return &Tuples{Phases: 1}, l, nil
	case in.Board != Planes:
		return nil, nil, errors.New("its tuples need the board as planes: give --inputs both, and no other encoding")
	}
	hasNeighbourhoods := shape.Neighbourhoods && !in.Symmetric
	most := cmp.Or(shape.Cells, mostCells(states, sharedEntries))
	if hasNeighbourhoods {
		most = cmp.Or(shape.Cells, mostCells(states, ownEntries))
	}
	t := &Tuples{Phases: min(max(shape.Phases, 1), len(board.Cells)+1)}
	for _, table := range shape.Tables {
		if err := table.check(l); err != nil {
			return nil, nil, err
		}
		t.Tables = append(t.Tables, TupleTable{Placements: table.Reads()})
		if in.Symmetric && !hasVectors {
			t.Tables[len(t.Tables)-1] = ImagesOf(game, table.Placements[0])
		}
	}
	if len(t.Tables) > 0 {
		return t, l, nil
	}
	var placed [][]int
	// Vectors are too dear to spend on cells that a larger tuple reads already.
	isPlaced := func(cells []int) bool {
		return slices.ContainsFunc(placed, func(other []int) bool { return holds(other, cells) && (hasVectors || len(other) == len(cells)) })
	}
	for _, cells := range slices.Concat(lines(board, most), rectangles(board, most)) {
		if len(placed) >= shape.Placements || isPlaced(cells) {
			continue
		}
		first := len(placed)
		for _, image := range ImagesOf(game, cells).Placements {
			// For exact symmetry, an n-tuple network reads the same cells in each of their orders. A pattern
			// network keeps the entries of mirror images equal instead.
			if !isPlaced(image) || in.Symmetric && !hasVectors {
				placed = append(placed, image)
			}
		}
		if tableSize(states, len(cells)) > maxTableSize || len(placed) > maxPlacements {
			return nil, nil, errLargeTuples
		}
		t.Tables = append(t.Tables, TupleTable{Placements: slices.Clone(placed[first:])})
	}
	if hasNeighbourhoods {
		t.addNeighbourhoods(l)
	}
	return t, l, nil
}

// The most entries in a table by default. There are dozens of tables that each serve one place, so they are kept
// smaller where others are shared across the board. The first allows 3×3 cells of three states, and the second 5 of five.
const (
	sharedEntries = 20_000
	ownEntries    = 3200
)

// mostCells returns the length of the longest tuple whose table has at most some entries.
func mostCells(states, entries int) (cells int) {
	for tableSize(states, cells+1) <= entries {
		cells++
	}
	return cells
}

// addNeighbourhoods adds tables for each cell with those that touch it, and for every straight line. What a
// shared table learns in one place holds in all, as in a convolution. A very large board has no room for the later kinds.
func (t *Tuples) addNeighbourhoods(l *layout) {
	board := l.game.Board()
	var own []TupleTable
	for _, cells := range newWindow(l.game, ownEntries).tuples() {
		own = append(own, TupleTable{Placements: [][]int{cells}})
	}
	for _, tables := range [][]TupleTable{
		sharedByShape(board, newWindow(l.game, sharedEntries).tuples()),
		own,
		sharedByShape(board, lines(board, mostCells(l.states(), ownEntries))),
	} {
		larger := Tuples{Tables: slices.Concat(t.Tables, tables)}
		if larger.placements()+len(l.rows) <= maxPlacements {
			t.Tables = larger.Tables
		}
	}
}

// sharedByShape gives one table to all tuples that differ only in where they lie.
func sharedByShape(board games.Board, tuples [][]int) (tables []TupleTable) {
	var shapes [][]Place
	for _, cells := range tuples {
		var shape []Place
		for _, cell := range cells {
			shape = append(shape, placeOf(board, cells[0], cell))
		}
		i := slices.IndexFunc(shapes, func(other []Place) bool { return slices.Equal(other, shape) })
		if i < 0 {
			i = len(shapes)
			shapes, tables = append(shapes, shape), append(tables, TupleTable{})
		}
		tables[i].Placements = append(tables[i].Placements, cells)
	}
	return tables
}

// holds reports whether all of some cells are among others.
func holds(others, cells []int) bool {
	return !slices.ContainsFunc(cells, func(cell int) bool { return !slices.Contains(others, cell) })
}

// lines returns the runs of cells along the rows, columns and diagonals, long ones in overlapping parts.
func lines(board games.Board, most int) (all [][]int) {
	const shortest = 4 // a run of fewer cells is not worth a table, unless no tuple is longer
	directions := [][2]float64{{1, 0}, {0, 1}, {1, 1}, {1, -1}}
	if _, ys := board.Axes(); board.Hexagonal && len(ys) > 1 {
		directions = [][2]float64{{1, 0}, {0.5, ys[1] - ys[0]}, {-0.5, ys[1] - ys[0]}}
	}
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
