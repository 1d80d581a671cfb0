package shapes

import (
	"slices"

	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
)

// mirrors are some symmetries of the board, each as the image of every cell. A shape that is its own image under one
// has half the reads or fewer. To stay so, it gains and loses a cell together with that cell's images.
type mirrors [][]int

// closure returns some cells with all their images.
func (m mirrors) closure(cells ...int) []int {
	cells = slices.Clone(cells)
	for i := 0; i < len(cells); i++ {
		for _, images := range m {
			if !slices.Contains(cells, images[cells[i]]) {
				cells = append(cells, images[cells[i]])
			}
		}
	}
	return cells
}

// mirrorsOf returns the symmetries under which some cells are their own image.
func (r *run) mirrorsOf(cells []int) (own mirrors) {
	for _, images := range r.task.Game.Symmetries() {
		if len(mirrors{images}.closure(cells...)) == len(cells) {
			own = append(own, images)
		}
	}
	return own
}

// mutate returns a shape that is like another, or now and then a new snake.
func (r *run) mutate(shape models.TupleTable, rng *random.Stream) models.TupleTable {
	const keepsMirrors = 0.8 // a shape that loses one doubles its reads, which seldom pays
	game := r.task.Game
	cells, slides := shape.Placements[0], shape.Slides(game)
	var kept mirrors
	if rng.Happens(keepsMirrors) {
		kept = r.mirrorsOf(cells)
	}
	switch lot := rng.Float64(); {
	case lot < 0.1:
		cells, slides = r.snake(rng), false
	case lot < 0.3:
		cells = r.addCell(cells, kept, rng)
	case lot < 0.35:
		cells = dropCell(cells, kept, rng)
	case lot < 0.4 && r.Neighbourhoods && !r.Symmetric:
		slides = !slides
	case lot < 0.8 || len(game.Symmetries()) == 1 || slides: // move a cell
		cells = r.addCell(dropCell(cells, kept, rng), kept, rng)
	default:
		cells = r.mirror(cells, rng)
	}
	if !r.isConnected(cells) {
		return shape
	}
	return models.PlaceShape(game, slices.Sorted(slices.Values(cells)), slides)
}

// isConnected reports whether steps between neighbours lead from one of some cells to all. Scattered cells are
// quick to learn, and so look good in a short fit, but they add little to a network that is fully trained.
func (r *run) isConnected(cells []int) bool {
	reached := cells[:1:1]
	for i := 0; i < len(reached); i++ {
		for _, next := range r.neighbours[reached[i]] {
			if slices.Contains(cells, next) && !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return len(reached) == len(cells)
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

// around returns the neighbours of some cells, once for each that they touch.
func (r *run) around(cells []int) (around []int) {
	for _, cell := range cells {
		around = append(around, r.neighbours[cell]...)
	}
	return slices.DeleteFunc(around, func(cell int) bool { return slices.Contains(cells, cell) })
}

// addCell returns some cells with one of their neighbours and its images, if there is room.
func (r *run) addCell(cells []int, kept mirrors, rng *random.Stream) []int {
	around := r.around(cells)
	if len(around) == 0 {
		return cells
	}
	larger := slices.Concat(cells, kept.closure(around[rng.IntN(len(around))]))
	if len(larger) > r.mostCells {
		return cells
	}
	return larger
}

// dropCell returns some cells without one of them and its images, unless those are all.
func dropCell(cells []int, kept mirrors, rng *random.Stream) []int {
	dropped := kept.closure(cells[rng.IntN(len(cells))])
	if len(dropped) == len(cells) {
		return cells
	}
	return slices.DeleteFunc(slices.Clone(cells), func(cell int) bool { return slices.Contains(dropped, cell) })
}

// mirror makes some cells their own image under a symmetry, and then drops cells until they fit.
func (r *run) mirror(cells []int, rng *random.Stream) []int {
	symmetries := r.task.Game.Symmetries()
	kept := mirrors{symmetries[1+rng.IntN(len(symmetries)-1)]}
	mirrored := kept.closure(cells...)
	for len(mirrored) > r.mostCells {
		fewer := dropCell(mirrored, kept, rng)
		if len(fewer) == len(mirrored) {
			return cells
		}
		mirrored = fewer
	}
	return mirrored
}
