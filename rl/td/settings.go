package td

import (
	"cmp"
	"fmt"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/rl"
)

// Settings say how to learn. They are a [learn.Learner], and package recipes gives good ones.
type Settings struct {
	rl.Settings

	Tables `needs:"inputs!=features, a game with a board"`
	Width  int `toml:"width" range:"0 256" comment:"The numbers in each of the network's vectors: a multiple of 16."`

	Margin    float64 `toml:"margin" range:"0 1" comment:"How much of a game's reward is its margin, instead of who won."`
	Batch     int     `toml:"batch" range:"1 65536" comment:"The positions for each step of gradient descent."`
	Solve     int     `toml:"solve" needs:"round-games>0, a game with a solver" range:"0 20" comment:"The moves left at which a training game is solved, for exact targets."`
	DeepAfter int     `toml:"deep-after" needs:"round-games>0" range:"0 1e12" comment:"If not 0, the games after which the learner searches one ply deeper, with λ squared and half the learning rate."`
	Lag       bool    `toml:"lag" minor:"true" needs:"round-games>0" comment:"Whether each round is played by the network as it was before the last fit, so that playing and fitting can go on together."`
}

// Tables say which cells of the board the network reads together.
type Tables struct {
	Shapes         string `toml:"shapes" names:"agent" needs:"no init" comment:"An agent whose shapes are read, in place of the systematic ones. Or a text file with the squares of a shape on each line."`
	TupleCells     int    `toml:"tuple-cells" needs:"no init, no shapes" range:"0 10" comment:"The most cells in an n-tuple; 0 is as many as give it 20,000 entries, or 3,200 beside neighbourhoods."`
	Tuples         int    `toml:"tuples" needs:"no init, no shapes" range:"1 1000" comment:"About how many n-tuples lie on the board."`
	Neighbourhoods bool   `toml:"neighbourhoods" needs:"no symmetric, no init, no shapes" comment:"Whether each cell with its neighbours, and each line, is also a tuple, with a table that is shared across the board."`
	Phases         int    `toml:"phases" range:"1 100" comment:"The parts of a game, by the number of pieces, that have a head of their own."`
}

// Adopt makes the settings describe a model, so that a run can start from it.
func (s *Settings) Adopt(m *models.Model) {
	s.Settings.Adopt(m)
	if m.IsPatternNetwork() {
		s.Phases, s.Width = m.Tuples.Phases, m.Tuples.Vectors.Width
	}
}

// initialModel returns the network that Init names, or a new one.
func (s *Settings) initialModel(task *learn.Task) (_ *models.Model, err error) {
	if task.Init != nil {
		return s.inherit(task)
	}
	// The scale is the usual size of a reward. One that comes from the margin is in the game's own unit.
	scale := 1.0
	if s.Margin > 0 {
		scale = cmp.Or(task.Survey().Margin, scale)
	}
	shape := models.TupleShape{Cells: s.TupleCells, Placements: s.Tuples, Phases: s.Phases, Neighbourhoods: s.Neighbourhoods}
	if s.Shapes != "" {
		if shape.Tables, err = task.LoadShapes(s.Shapes); err != nil {
			return nil, err
		}
	}
	model := task.NewModel()
	if model.Tuples, err = models.NewPatterns(task.Game, model.Inputs, shape, s.Width, float32(scale)); err != nil {
		return nil, fmt.Errorf("the pattern network: %w", err)
	}
	return model, nil
}

// inherit returns the network that Init names, whose shape the settings must keep.
func (s *Settings) inherit(task *learn.Task) (*models.Model, error) {
	name := task.Env.Locate(s.Init)
	if !task.Init.IsPatternNetwork() {
		return nil, fmt.Errorf("init %q is no pattern network, so td cannot go on with it: play against it with --opponent", name)
	}
	if its := task.Init.Tuples; its.Phases != s.Phases || its.Vectors.Width != s.Width {
		return nil, fmt.Errorf("init %q was made with phases=%d and width=%d, which cannot change", name, its.Phases, its.Vectors.Width)
	}
	return task.InitialModel(), nil
}
