package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/internal/base/portable"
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

var errOtherModel = errors.New("the optimiser's moments are those of another model")

// Adam fits a model by gradient descent with the moments of Kingma and Ba (2015). It carries them
// from one call to the next, so it serves one model and its successors.
type Adam struct {
	Steps         int
	First, Second []float32

	canonical []uint32 // of a pattern network's entries
}

// FitOptions say how to fit. The result does not depend on Workers.
type FitOptions struct {
	Rate    float64
	Batch   int // examples for each step
	Workers int // 0 means one on each core
}

// Fit makes one pass over the examples, in order. It returns the model that results, and the mean
// squared error on the way. The loss is squared error, but cross-entropy for a tanh output, which
// gives the last sum a gradient of output less target that does not vanish.
//
// An example touches few of the entries in some [Tuples], so each of those has a rate of its own instead.
func (a *Adam) Fit(ctx context.Context, game *games.Game, m *Model, examples []Example, o FitOptions) (*Model, float64, error) {
	if m.Graph != nil {
		return a.fitGraph(ctx, game, m, examples, o)
	}
	if m.vectors() != nil {
		return a.fitPatterns(game, m, examples, o)
	}
	if m.Tuples != nil {
		return a.fitTuples(game, m, examples, o.Rate)
	}
	d, err := m.trainable(game, examples)
	if err != nil {
		return nil, 0, err
	}
	if a.Steps == 0 {
		a.First, a.Second = make([]float32, len(d.params)), make([]float32, len(d.params))
	}
	if a.Steps < 0 || len(a.First) != len(d.params) || len(a.Second) != len(d.params) {
		return nil, 0, errOtherModel
	}
	g, squares := gradient{dense: d, workers: cmp.Or(o.Workers, runtime.GOMAXPROCS(0))}, 0.0
	for batch := range slices.Chunk(examples, max(o.Batch, 1)) {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		gradients, errorSquares := g.of(batch)
		kernel.Adam(d.params, gradients, a.First, a.Second, a.nextRate(o.Rate))
		squares += errorSquares
	}
	fitted := m.clone()
	d.eachRow(fitted.MLP, func(row, wide []float32) { copy(row, wide) })
	if math.IsNaN(squares-squares) || checkWeights(d.params...) != nil || math.IsInf(float64(slices.Max(a.Second)), 0) {
		return nil, 0, ErrDiverged
	}
	return fitted, squares / float64(max(len(examples), 1)), nil
}

// nextRate counts a step, and returns its rate with the correction for the bias of the moments.
func (a *Adam) nextRate(rate float64) float32 {
	a.Steps++
	unbiased := func(beta float64) float64 { return 1 - portable.Exp(float64(float64(a.Steps)*portable.Log(beta))) }
	return float32(rate * math.Sqrt(unbiased(kernel.Beta2)) / unbiased(kernel.Beta1))
}

// fitGraph keeps the moments in the order of [Model.Weights], so that they can follow a link into another graph.
func (a *Adam) fitGraph(ctx context.Context, game *games.Game, m *Model, examples []Example, o FitOptions) (*Model, float64, error) {
	l, err := m.layOutFor(game, examples)
	if err != nil {
		return nil, 0, err
	}
	u, err := newUnrolled(m.Graph, l)
	if err != nil {
		return nil, 0, err
	}
	if a.Steps == 0 {
		a.First, a.Second = make([]float32, m.Size()), make([]float32, m.Size())
	}
	if a.Steps < 0 || len(a.First) != m.Size() || len(a.Second) != m.Size() {
		return nil, 0, errOtherModel
	}
	padded := func() []float32 { return make([]float32, roundUp(m.Size(), kernel.Width)) }
	gradients, first, second, moves := padded(), padded(), padded(), padded()
	for i, place := range u.places {
		first[i], second[i] = a.First[place], a.Second[place]
	}
	squares := 0.0
	for batch := range slices.Chunk(examples, max(o.Batch, 1)) {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		squares += u.gradient(gradients, batch)
		clear(moves)
		kernel.Adam(moves, gradients, first, second, a.nextRate(o.Rate))
		for i, share := range u.shares {
			u.params[i] += float32(share * moves[i])
		}
	}
	if math.IsNaN(squares-squares) || checkWeights(u.params...) != nil || math.IsInf(float64(slices.Max(second)), 0) {
		return nil, 0, ErrDiverged
	}
	weights := make([]float32, m.Size())
	for i, place := range u.places {
		weights[place], a.First[place], a.Second[place] = u.params[i], first[i], second[i]
	}
	return m.WithWeights(weights), squares / float64(max(len(examples), 1)), nil
}

func (a *Adam) fitTuples(game *games.Game, m *Model, examples []Example, rate float64) (*Model, float64, error) {
	l, err := m.layOutFor(game, examples)
	if err != nil {
		return nil, 0, err
	}
	net, err := newTupleNet(m.Tuples, l)
	if err != nil {
		return nil, 0, err
	}
	if a.Steps == 0 {
		a.Second = make([]float32, len(net.params))
	}
	a.Steps++
	if len(a.Second) < len(net.params) { // a checkpoint of format 1 has more, which are unused
		return nil, 0, errOtherModel
	}
	squares := net.descend(examples, float32(rate), a.Second)
	if math.IsNaN(squares-squares) || checkWeights(net.params...) != nil {
		return nil, 0, ErrDiverged
	}
	fitted := m.clone()
	net.eachRow(fitted.Tuples, func(row, flat []float32) { copy(row, flat) })
	return fitted, squares / float64(max(len(examples), 1)), nil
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
