// Package tangent has the two networks of Thrun's NeuroChess: a value function that is fitted to
// values and to slopes (Tangent-Prop), and a model of how a position's features change.
package tangent

import (
	"github.com/spar/spar/internal/base/portable"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
)

// layer has a row for each node: its weights, and last its bias.
type layer [][]float64

func newLayer(nodes, inputs int, size float64, rng *random.Stream) layer {
	l := make(layer, nodes)
	for j := range l {
		for range inputs + 1 {
			l[j] = append(l[j], rng.Uniform(size))
		}
	}
	return l
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

// addScaled adds a multiple of src to the start of dst.
func addScaled(dst, src []float64, scale float64) {
	for i, x := range src {
		dst[i] += float64(scale * x)
	}
}

func tanh(x float64) float64 { return 1 - 2/(portable.Exp(2*x)+1) }

func (l layer) sums(x []float64) []float64 {
	sums := make([]float64, len(l))
	for j, row := range l {
		sums[j] = dot(x, row) + row[len(x)]
	}
	return sums
}

// squashed returns the nodes' outputs, and the slope of each against its sum.
func (l layer) squashed(x []float64) (outputs, slopes []float64) {
	outputs, slopes = l.sums(x), make([]float64, len(l))
	for j, sum := range outputs {
		outputs[j] = tanh(sum)
		slopes[j] = 1 - float64(outputs[j]*outputs[j])
	}
	return outputs, slopes
}

// descend moves a node's weights against the gradient, given that of its sum.
func (l layer) descend(node int, x []float64, delta float64) {
	addScaled(l[node], x, -delta)
	l[node][len(x)] -= delta
}

// Value is V: one hidden layer and one output, all tanh.
type Value struct{ hidden, output layer }

// NewValue returns a network with small random weights.
func NewValue(inputs, hidden int, rng *random.Stream) Value {
	return Value{newLayer(hidden, inputs, 0.1, rng), newLayer(1, hidden, 0.3, rng)}
}

// At returns the value, and its slope against each input.
func (v Value) At(x []float64) (value float64, slopes []float64) {
	h, dh := v.hidden.squashed(x)
	out, dOut := v.output.squashed(h)
	slopes = make([]float64, len(x))
	for j, row := range v.hidden {
		addScaled(slopes, row[:len(x)], dOut[0]*v.output[0][j]*dh[j])
	}
	return out[0], slopes
}

// Fit takes one step down (V − target)²/2 + weight·|∇V − slopes|²/2. Slopes may be nil.
func (v Value) Fit(x []float64, target float64, slopes []float64, weight, rate float64) {
	h, dh := v.hidden.squashed(x)
	value, own := v.At(x)
	dOut, residuals := 1-float64(value*value), make([]float64, len(x))
	for k, wanted := range slopes {
		residuals[k] = weight * (own[k] - wanted)
	}
	// The slopes depend on the output's sum through dOut, and on each hidden sum through dh.
	delta := float64((value-target)*dOut) - float64(2*value*dot(residuals, own))
	for j, row := range v.hidden {
		a, along := v.output[0][j], float64(dOut*dh[j]*dot(residuals, row))
		v.output[0][j] -= float64(rate * along)
		v.hidden.descend(j, x, float64(rate*a*(float64(delta*dh[j])-float64(2*h[j]*along))))
		addScaled(row, residuals, -rate*dOut*a*dh[j])
	}
	v.output.descend(0, h, float64(rate*delta))
}

// Graph returns the network as a model's.
func (v Value) Graph() *models.Graph {
	g, inputs := new(models.Graph), len(v.hidden[0])-1
	for first, l := range []layer{v.hidden, v.output} {
		for _, row := range l {
			for i, weight := range row[:len(row)-1] {
				g.Links = append(g.Links, models.Link{From: first*inputs + i, To: inputs + len(g.Nodes), Weight: float32(weight)})
			}
			g.Nodes = append(g.Nodes, models.Node{Bias: float32(row[len(row)-1]), Activation: models.Tanh})
		}
	}
	return g
}
