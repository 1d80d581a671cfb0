package models

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/kernel"
)

// Example is a position with the value that a model should give it.
type Example struct {
	Planes   []uint64  // all of the game's Words
	Features []float32 // all of the game's features, if the model sees any
	Symmetry int       // the one among the game's under which the model is shown the position
	Target   float32   // for the side to move, after the last activation
	Weight   float32   // how much it counts; usually 1
}

// ErrDiverged says that fitting has driven a model's numbers out of range.
var ErrDiverged = errors.New("training diverged")

var errOtherModel = errors.New("the fitter is that of another model: see NewFitter")

// Fitter fits one kind of model to examples. It carries what it has gathered from one call to the next,
// so it serves one model and its successors. Gob can save it.
type Fitter interface {
	// Fit makes one pass over the examples, in order. It returns the model that results, and the mean
	// squared error on the way. The loss is squared error, but cross-entropy for a tanh output, which
	// gives the last sum a gradient of output less target that does not vanish.
	Fit(ctx context.Context, game *games.Game, m *Model, examples []Example, o FitOptions) (*Model, float64, error)
}

// NewFitter returns the fitter for a model's kind.
func NewFitter(m *Model) Fitter {
	switch {
	case m.vectors() != nil:
		return new(PatternFitter)
	case m.Tuples != nil:
		return new(AdaGrad)
	}
	return new(Adam)
}

// Checkpoints have these names.
func init() {
	gob.RegisterName("adam", new(Adam))
	gob.RegisterName("adagrad", new(AdaGrad))
	gob.RegisterName("patterns", new(PatternFitter))
}

// FitOptions say how to fit. The result does not depend on Workers.
type FitOptions struct {
	Rate    float64
	Batch   int // examples for each step
	Workers int // 0 means one on each core
	// Residuals, unless nil, gets by how much each target passed its value before its step. Only a [PatternFitter] writes it.
	Residuals []float32
}

// Predict returns what an MLP makes of each example, after its last activation.
func (m *Model) Predict(game *games.Game, examples []Example) ([]float32, error) {
	d, err := m.trainable(game, examples)
	if err != nil {
		return nil, err
	}
	values, p := make([]float32, 0, len(examples)), new(pass)
	for part := range slices.Chunk(examples, shardSize) {
		for row := range slices.Chunk(d.run(p, part)[:len(part)*kernel.Width], kernel.Width) {
			values = append(values, d.output.Apply(row[0]))
		}
	}
	return values, nil
}

func (m *Model) trainable(game *games.Game, examples []Example) (*dense, error) {
	if m.MLP == nil {
		return nil, errors.New("the model is not an MLP, so it cannot be fitted to examples this way")
	}
	l, err := m.layOutFor(game, examples)
	if err != nil {
		return nil, err
	}
	return newDense(m.MLP, l)
}

func (m *Model) layOutFor(game *games.Game, examples []Example) (*layout, error) {
	l, err := m.Inputs.layOut(game)
	if err != nil {
		return nil, err
	}
	for i, e := range examples {
		if len(e.Planes) != game.Words() || len(l.rows) > 0 && len(e.Features) != len(game.Features()) ||
			e.Symmetry < 0 || e.Symmetry >= len(game.Symmetries()) {
			return nil, fmt.Errorf("example %d is not a position of %s", i, game.Name())
		}
	}
	return l, nil
}

func (d *dense) run(p *pass, examples []Example) []float32 {
	p.reset()
	for i := range examples {
		d.encode(p, examples[i].Planes, examples[i].Features, 1, 0, examples[i].Symmetry)
	}
	return d.forward(p)
}
