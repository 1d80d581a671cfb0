package learn

import (
	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
)

// Dataset collects up to some number of positions as examples, in three blocks of memory.
type Dataset struct {
	Examples []models.Example

	planes          []uint64
	features        []float32
	words, measured int // of each position
}

// NewDataset returns an empty dataset, whose examples suit a model with some inputs.
func NewDataset(game *games.Game, inputs models.Inputs, size int) *Dataset {
	d := &Dataset{Examples: make([]models.Example, 0, size), words: game.Words()}
	if len(inputs.Features) > 0 {
		d.measured = len(game.Features())
	}
	d.planes = make([]uint64, size*d.words)
	d.features = make([]float32, size*d.measured)
	return d
}

// next returns one more example, with room for its position.
func (d *Dataset) next() *models.Example {
	i := len(d.Examples)
	d.Examples = append(d.Examples, models.Example{
		Planes:   d.planes[i*d.words:][:d.words],
		Features: d.features[i*d.measured:][:d.measured],
		Weight:   1,
	})
	return &d.Examples[i]
}

// Add returns a position's example, which has yet to be given its target.
func (d *Dataset) Add(v games.View) *models.Example {
	e := d.next()
	for w := range e.Planes {
		e.Planes[w] = v.Word(w)
	}
	for f := range e.Features {
		e.Features[f] = v.Feature(f)
	}
	return e
}

// Explore adds the positions of the game tree, ply by ply from the cursor's, until the dataset has some number.
func (d *Dataset) Explore(c games.Cursor, size int) {
	var explore func(depth int)
	explore = func(depth int) {
		if depth == 0 {
			d.Add(c.Here().At(0))
			return
		}
		for _, m := range c.Moves() {
			if len(d.Examples) < size {
				c.Push(m)
				explore(depth - 1)
				c.Pop()
			}
		}
	}
	for depth, before := 0, -1; len(d.Examples) > before; depth++ {
		before = len(d.Examples)
		explore(depth)
	}
}

// Copy adds an example of another dataset. Examples that are read many times are quicker side by side.
func (d *Dataset) Copy(original *models.Example) *models.Example {
	e := d.next()
	copy(e.Planes, original.Planes)
	copy(e.Features, original.Features)
	e.Target = original.Target
	return e
}
