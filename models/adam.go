package models

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/internal/base/portable"
)

// Adam is the [Fitter] of MLPs and graphs: gradient descent with the moments of Kingma and Ba (2015).
type Adam struct {
	Steps         int
	First, Second []float32 // the moments of each weight's gradient
}

// Fit is that of a [Fitter].
func (a *Adam) Fit(ctx context.Context, game *games.Game, m *Model, examples []Example, o FitOptions) (*Model, float64, error) {
	switch {
	case m.Graph != nil:
		return a.fitGraph(ctx, game, m, examples, o)
	case m.MLP != nil:
		return a.fitMLP(ctx, game, m, examples, o)
	}
	return nil, 0, errOtherModel
}

func (a *Adam) fitMLP(ctx context.Context, game *games.Game, m *Model, examples []Example, o FitOptions) (*Model, float64, error) {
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
