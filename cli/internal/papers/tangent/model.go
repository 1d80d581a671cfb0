package tangent

import (
	"slices"

	"github.com/spar/spar/internal/base/random"
)

// Model is M, which predicts features from earlier ones. Its hidden layer gives their change.
type Model struct{ hidden, output layer }

// NewModel returns a model that predicts almost no change.
func NewModel(features, hidden int, rng *random.Stream) Model {
	return Model{newLayer(hidden, features, 0.3, rng), newLayer(features, hidden, 0.01, rng)}
}

// Predict returns the later features.
func (m Model) Predict(x []float64) []float64 {
	h, _ := m.hidden.squashed(x)
	later := m.output.sums(h)
	addScaled(later, x, 1)
	return later
}

// SquaredError returns that of the prediction.
func (m Model) SquaredError(x, later []float64) float64 {
	residuals := m.Predict(x)
	addScaled(residuals, later, -1)
	return dot(residuals, residuals)
}

// back returns the slope of something against each hidden sum, given its slopes against the prediction.
func (m Model) back(dh, slopes []float64) []float64 {
	deltas := make([]float64, len(dh))
	for k, row := range m.output {
		addScaled(deltas, row[:len(dh)], slopes[k])
	}
	for j := range deltas {
		deltas[j] *= dh[j]
	}
	return deltas
}

// Fit takes one step down half of the SquaredError.
func (m Model) Fit(x, later []float64, rate float64) {
	h, dh := m.hidden.squashed(x)
	residuals := m.Predict(x)
	addScaled(residuals, later, -1)
	for j, delta := range m.back(dh, residuals) {
		m.hidden.descend(j, x, float64(rate*delta))
	}
	for k, residual := range residuals {
		m.output.descend(k, h, float64(rate*residual))
	}
}

// Explain turns slopes against the later features into slopes against x: it multiplies them by ∂M/∂x.
func (m Model) Explain(x, slopes []float64) []float64 {
	_, dh := m.hidden.squashed(x)
	explained := slices.Clone(slopes)
	for j, delta := range m.back(dh, slopes) {
		addScaled(explained, m.hidden[j][:len(x)], delta)
	}
	return explained
}
