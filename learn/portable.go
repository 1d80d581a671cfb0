package learn

import "github.com/spar/spar/internal/base/portable"

// Random is a stream of numbers that derives from the run's seed and the step. It is a rand.Source.
type Random interface {
	Uint64() uint64
	IntN(n int) int                   // from 0 to n-1
	Float64() float64                 // from 0 up to 1
	Happens(p float64) bool           // true with that chance
	Uniform(limit float64) float64    // between -limit and limit
	Normal(deviation float64) float64 // with mean 0
}

// Exp is math.Exp with the same last bits on every processor. For that, a learner also converts each
// product before adding it, as in float64(a*b) + c, which keeps the compiler from fusing the two.
func Exp(x float64) float64 { return portable.Exp(x) }

// Log is likewise math.Log, of a positive x.
func Log(x float64) float64 { return portable.Log(x) }

// Tanh is likewise math.Tanh, within 0.0001.
func Tanh(x float32) float32 { return portable.Tanh(x) }
