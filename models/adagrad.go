package models

import (
	"context"
	"math"

	"github.com/spar/spar/games"
)

// AdaGrad is the [Fitter] of n-tuple networks (Duchi, Hazan and Singer, 2011). An example touches few of their
// entries, so each has a rate of its own.
type AdaGrad struct {
	Squares []float32 // for each weight, the sum of its squared gradients
}

// Fit is that of a [Fitter]. It takes a step for each example.
func (a *AdaGrad) Fit(_ context.Context, game *games.Game, m *Model, examples []Example, o FitOptions) (*Model, float64, error) {
	if m.Tuples == nil || m.vectors() != nil {
		return nil, 0, errOtherModel
	}
	l, err := m.layOutFor(game, examples)
	if err != nil {
		return nil, 0, err
	}
	net, err := newTupleNet(m.Tuples, l)
	if err != nil {
		return nil, 0, err
	}
	if a.Squares == nil {
		a.Squares = make([]float32, len(net.params))
	}
	if len(a.Squares) < len(net.params) {
		return nil, 0, errOtherModel
	}
	squares := net.descend(examples, float32(o.Rate), a.Squares)
	if math.IsNaN(squares-squares) || checkWeights(net.params...) != nil {
		return nil, 0, ErrDiverged
	}
	fitted := m.clone()
	net.eachRow(fitted.Tuples, func(row, flat []float32) { copy(row, flat) })
	return fitted, squares / float64(max(len(examples), 1)), nil
}
