package shapes

import (
	"slices"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// climber keeps, of the shapes that it tries, the one that gains most for its reads.
type climber struct {
	*run
	screen *screen
	passed genome  // the shapes that the genome has, and those that have been tried
	room   int     // for reads
	spare  int     // entries
	power  float64 // to which the reads are raised, as the shape's cost

	best                  models.TupleTable
	found                 bool
	highest, highestQuick float64
}

func (r *run) newClimber(screen *screen, others genome, room int, power float64) *climber {
	return &climber{run: r, screen: screen, passed: slices.Clone(others), room: room, spare: r.mostEntries - r.entries(others...), power: power}
}

// bestOr returns the best shape so far, or another if there is none.
func (c *climber) bestOr(other models.TupleTable) models.TupleTable {
	if c.found {
		return c.best
	}
	return other
}

func (c *climber) try(shape models.TupleTable) {
	// Most mutants are far worse than the best, which a part of the positions shows.
	const quickStride, promising = 5, 0.8
	fits := len(shape.Placements) <= c.room && c.entries(shape) <= c.spare
	if !fits || slices.ContainsFunc(c.passed, shape.IsSame) {
		return
	}
	c.passed = append(c.passed, shape)
	cost := learn.Exp(c.power * learn.Log(float64(len(shape.Placements))))
	quick := c.screen.gain(c.orders(shape), quickStride) / cost
	if quick < promising*c.highestQuick {
		return
	}
	if worth := c.screen.gain(c.orders(shape), 1) / cost; worth > c.highest {
		c.best, c.found = shape, true
		c.highest, c.highestQuick = worth, quick
	}
}

// enlarge tries a shape with each of its neighbours and that one's images, and then the best of those likewise.
func (c *climber) enlarge(shape models.TupleTable) {
	cells, game := shape.Placements[0], c.task.Game
	own := c.mirrorsOf(cells)
	for _, cell := range c.around(cells) {
		if larger := slices.Concat(cells, own.closure(cell)); len(larger) <= c.mostCells {
			slices.Sort(larger)
			c.try(models.PlaceShape(game, larger, shape.Slides(game)))
		}
	}
	if c.found && len(c.best.Placements[0]) > len(cells) {
		c.enlarge(c.best)
	}
}

// orders returns the placements in which a shape is screened. A symmetric network learns from every image, though
// some have the same cells.
func (r *run) orders(shape models.TupleTable) [][]int {
	if r.Symmetric {
		return models.ImagesOf(r.task.Game, shape.Placements[0]).Placements
	}
	return shape.Placements
}
