package shapes

import (
	"slices"

	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
)

// mutate returns a shape that is like another, or now and then a new snake.
func (r *run) mutate(shape models.TupleTable, rng *random.Stream) models.TupleTable {
	game := r.task.Game
	cells, slides := slices.Clone(shape.Placements[0]), shape.Slides(game)
	switch lot := rng.Float64(); {
	case lot < 0.1:
		cells, slides = r.snake(rng), false
	case lot < 0.2:
		cells = r.addCell(cells, rng)
	case lot < 0.25:
		cells = dropCell(cells, rng)
	case lot < 0.3 && r.Neighbourhoods && !r.Symmetric:
		slides = !slides
	case lot < 0.65 || len(game.Symmetries()) == 1 || slides: // move a cell
		cells = r.addCell(dropCell(cells, rng), rng)
	default:
		cells = r.mirror(cells, rng)
	}
	slices.Sort(cells)
	return models.PlaceShape(game, cells, slides)
}

// snake returns the cells of a random walk.
func (r *run) snake(rng *random.Stream) []int {
	cell := rng.IntN(len(r.neighbours))
	cells := []int{cell}
	for steps := 0; len(cells) < r.mostCells && steps < 10*r.mostCells && len(r.neighbours[cell]) > 0; steps++ {
		cell = r.neighbours[cell][rng.IntN(len(r.neighbours[cell]))]
		if !slices.Contains(cells, cell) {
			cells = append(cells, cell)
		}
	}
	slices.Sort(cells)
	return cells
}

// addCell adds a neighbour of one of some cells, if there is room.
func (r *run) addCell(cells []int, rng *random.Stream) []int {
	var around []int
	for _, cell := range cells {
		around = append(around, r.neighbours[cell]...)
	}
	around = slices.DeleteFunc(around, func(cell int) bool { return slices.Contains(cells, cell) })
	if len(cells) >= r.mostCells || len(around) == 0 {
		return cells
	}
	return append(cells, around[rng.IntN(len(around))])
}

// dropCell removes one of some cells, unless it is the last.
func dropCell(cells []int, rng *random.Stream) []int {
	if len(cells) == 1 {
		return cells
	}
	i := rng.IntN(len(cells))
	return slices.Delete(cells, i, i+1)
}

// mirror makes a shape its own image under a symmetry, which at least halves its reads. Cells then come and go
// with their images, until the shape is about as large as it may be.
func (r *run) mirror(cells []int, rng *random.Stream) []int {
	const tries = 20
	symmetries := r.task.Game.Symmetries()
	images := symmetries[1+rng.IntN(len(symmetries)-1)]
	closed := func(cells []int) []int {
		for i := 0; i < len(cells); i++ {
			if !slices.Contains(cells, images[cells[i]]) {
				cells = append(cells, images[cells[i]])
			}
		}
		return cells
	}
	best, grown := cells, closed(slices.Clone(cells))
	for try := range tries {
		if len(grown) > r.mostCells || try == 0 && rng.Happens(0.5) {
			orbit := closed([]int{grown[rng.IntN(len(grown))]})
			grown = slices.DeleteFunc(grown, func(cell int) bool { return slices.Contains(orbit, cell) })
		} else {
			grown = closed(r.addCell(grown, rng))
		}
		if len(grown) == 0 {
			break
		}
		if len(grown) <= r.mostCells {
			best = slices.Clone(grown)
		}
		if len(grown) == r.mostCells {
			break
		}
	}
	return best
}
