package kernel

import (
	"math"

	"github.com/spar/spar/internal/base/portable"
)

// Activation is the function that a node applies to its sum.
type Activation uint32

// The assembly knows the first three activations, by these numbers.
const (
	Linear Activation = iota
	ReLU
	Tanh
	Sigmoid
	Clipped
	Abs
	Gaussian
	Sine
)

// Apply returns the activation of x.
func (a Activation) Apply(x float32) float32 {
	switch a {
	case ReLU:
		if !(x > 0) {
			return 0
		}
	case Tanh:
		return portable.Tanh(x)
	case Sigmoid:
		return float32(1 / (1 + portable.Exp(-float64(x))))
	case Clipped:
		return min(max(x, -1), 1)
	case Abs:
		return max(x, -x)
	case Gaussian:
		return float32(float64(2*portable.Exp(-float64(x*x))) - 1)
	case Sine:
		return float32(portable.Sin(float64(x)))
	}
	return x
}

// Slope returns the derivative of the activation at x.
func (a Activation) Slope(x float32) float32 {
	y := a.Apply(x)
	switch {
	case a == ReLU && !(x > 0), a == Clipped && y != x:
		return 0
	case a == Abs && x < 0:
		return -1
	case a == Tanh:
		return 1 - float32(y*y)
	case a == Sigmoid:
		return y * (1 - y)
	case a == Gaussian:
		return -2 * x * (y + 1)
	case a == Sine:
		return float32(portable.Sin(float64(x) + math.Pi/2))
	}
	return 1
}

// Forward writes the activation of each sum.
func (a Activation) Forward(values, sums []float32) {
	if a == ReLU {
		copy(values, sums)
		Rectify(values, sums)
		return
	}
	for i, sum := range sums {
		values[i] = a.Apply(sum)
	}
}

// Backward multiplies each delta by the slope at its sum.
func (a Activation) Backward(deltas, sums []float32) {
	if a == ReLU {
		Rectify(deltas, sums)
		return
	}
	for i, sum := range sums {
		deltas[i] *= a.Slope(sum)
	}
}
