package tangent

import (
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/internal/base/random"
)

// slope is the finite difference of f against the number at x.
func slope(x *float64, f func() float64) float64 {
	const step = 1e-5
	defer func(old float64) { *x = old }(*x)
	*x += step
	above := f()
	*x -= 2 * step
	return (above - f()) / (2 * step)
}

// checkStep holds the step of fit, at a rate of 1, against the finite differences of a loss.
func checkStep(t *testing.T, rows [][]float64, loss func() float64, fit func()) {
	t.Helper()
	var want []float64
	for _, row := range rows {
		for i := range row {
			want = append(want, row[i]-slope(&row[i], loss))
		}
	}
	fit()
	checkClose(t, slices.Concat(rows...), want)
}

func checkClose(t *testing.T, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-7 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	rng, x, other := random.New(1), []float64{0.3, -0.8, 0.5}, []float64{-0.2, 0.4, 0.9}
	v, m := Value{newLayer(4, 3, 1, rng), newLayer(1, 4, 1, rng)}, Model{newLayer(4, 3, 1, rng), newLayer(3, 4, 1, rng)}

	var explained []float64
	for k := range x {
		explained = append(explained, slope(&x[k], func() float64 { value, _ := v.At(m.Predict(x)); return value }))
	}
	_, later := v.At(m.Predict(x))
	checkClose(t, m.Explain(x, later), explained)

	checkStep(t, slices.Concat(v.hidden, v.output), func() float64 {
		value, slopes := v.At(x)
		addScaled(slopes, other, -1)
		return (value-0.7)*(value-0.7)/2 + 0.6*dot(slopes, slopes)/2
	}, func() { v.Fit(x, 0.7, other, 0.6, 1) })
	checkStep(t, slices.Concat(m.hidden, m.output), func() float64 { return m.SquaredError(x, other) / 2 }, func() { m.Fit(x, other, 1) })
}
