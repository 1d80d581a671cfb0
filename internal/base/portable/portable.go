// Package portable has the elementary functions that reach Spar's results. The standard library's
// differ in their last bits between processors; these use only +, -, * and /, which do not.
//
// Here and wherever else a result depends on it, a product is converted before it is added, as in
// float64(a*b) + c. That forbids the compiler to fuse the two into one differently rounded step.
package portable

import "math"

// Exp returns e to the power x.
func Exp(x float64) float64 {
	x = min(max(x, -750), 750)
	doublings := math.Round(x / math.Ln2)
	r := x - float64(doublings*math.Ln2)
	sum := 1.0
	for k := 14.0; k > 0; k-- { // Taylor's series, from its last term
		sum = 1 + sum*r/k
	}
	return math.Ldexp(sum, int(doublings))
}

// Log returns the natural logarithm of a positive x.
func Log(x float64) float64 {
	fraction, doublings := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, doublings = fraction+fraction, doublings-1
	}
	z := (fraction - 1) / (fraction + 1)
	sum := 0.0
	for k := 21.0; k > 0; k -= 2 { // log f = 2 artanh z
		sum = 1/k + float64(sum*z*z)
	}
	return float64(2*z*sum) + float64(float64(doublings)*math.Ln2)
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	x = math.Remainder(x, 2*math.Pi) // which is exact
	sum := 1.0
	for k := 27.0; k > 1; k -= 2 { // Taylor's series, from its last term
		sum = 1 - sum*x*x/(k*(k-1))
	}
	return x * sum
}

// Tanh returns the hyperbolic tangent within 0.0001, by Padé's approximant of order 7/6.
func Tanh(x float32) float32 {
	x = min(max(x, -4.97), 4.97)
	s := float32(x * x)
	above := float32((float32((s+378)*s)+17325)*s) + 135135
	below := float32((float32((float32(28*s)+3150)*s)+62370)*s) + 135135
	return above * x / below
}
