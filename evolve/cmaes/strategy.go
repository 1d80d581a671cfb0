package cmaes

import (
	"math"
	"slices"

	"github.com/spar/spar/learn"
)

// strategy is the search distribution of CMA-ES, in the terms of Hansen's tutorial (2016). It is drawn from through
// the Cholesky factor of C in place of its square root (Krause, Arbonès and Igel, 2016), which needs no eigenvectors.
// A diagonal C is sep-CMA-ES (Ros and Hansen, 2008).
//
// Gonum's CMA-ES cannot be saved between generations, and its sums differ between processors.
type strategy struct {
	Generation int
	Mean       []float64
	Sigma      float64
	// C has the rows of the covariance up to the diagonal, or if it IsDiagonal only their last entries.
	C                [][]float64
	IsDiagonal       bool
	PathSigma, PathC []float64
}

// sample is one offspring: z is standard normal, y is shaped by C, and x is the point itself.
type sample struct{ z, y, x []float64 }

func newStrategy(mean []float64, sigma float64, isDiagonal bool) strategy {
	n := len(mean)
	s := strategy{Mean: mean, Sigma: sigma, IsDiagonal: isDiagonal, PathSigma: make([]float64, n), PathC: make([]float64, n)}
	for i := range n {
		row := make([]float64, s.rowLength(i))
		row[len(row)-1] = 1
		s.C = append(s.C, row)
	}
	return s
}

func (s strategy) rowLength(i int) int {
	if s.IsDiagonal {
		return 1
	}
	return i + 1
}

// upTo returns the entries of a vector that row i of C has columns for.
func (s strategy) upTo(vector []float64, i int) []float64 { return vector[i+1-s.rowLength(i) : i+1] }

// factor returns the lower triangle A, shaped as C is, for which C = A·Aᵀ.
func (s strategy) factor() [][]float64 {
	const leastShare = 1e-14 // of a variance that is left to its own axis, since rounding could leave less than none
	a := make([][]float64, len(s.C))
	for i, row := range s.C {
		a[i] = make([]float64, len(row))
		last := len(row) - 1
		for j := range last {
			a[i][j] = (row[j] - dot(a[i][:j], a[j])) / a[j][j]
		}
		own := row[last] - dot(a[i][:last], a[i])
		a[i][last] = math.Sqrt(max(own, leastShare*row[last]))
	}
	return a
}

// ask draws λ offspring.
func (s strategy) ask(lambda int, rng learn.Random) []sample {
	a, n := s.factor(), len(s.Mean)
	offspring := make([]sample, lambda)
	for k := range offspring {
		o := sample{z: make([]float64, n), y: make([]float64, n), x: make([]float64, n)}
		for i := range n {
			o.z[i] = rng.Normal(1)
			o.y[i] = dot(a[i], s.upTo(o.z, i))
			o.x[i] = s.Mean[i] + float64(s.Sigma*o.y[i])
		}
		offspring[k] = o
	}
	return offspring
}

// tell returns the next generation's strategy, given the offspring with the best first. If it isActive, the
// covariance also shrinks in the directions of the worse half.
func (s strategy) tell(ranked []sample, isActive bool) strategy {
	n := len(s.Mean)
	r := newRates(n, len(ranked), s.IsDiagonal)
	next := s
	next.Generation++

	// Selection and recombination.
	z, y := make([]float64, n), make([]float64, n)
	for k, weight := range r.weights {
		z = combine(1, z, weight, ranked[k].z)
		y = combine(1, y, weight, ranked[k].y)
	}
	next.Mean = combine(1, s.Mean, s.Sigma, y)

	// Cumulative step-size adaptation.
	next.PathSigma = combine(1-r.cSigma, s.PathSigma, math.Sqrt(r.cSigma*(2-r.cSigma)*r.muEff), z)
	length := math.Sqrt(dot(next.PathSigma, next.PathSigma)) / r.expectedNorm
	next.Sigma *= learn.Exp(r.cSigma / r.dSigma * (length - 1))

	// The evolution path, which stalls while σ is growing fast.
	warmth := math.Sqrt(1 - learn.Exp(2*float64(next.Generation)*learn.Log(1-r.cSigma)))
	kept, pull := 1-r.c1-r.cMu, math.Sqrt(r.cC*(2-r.cC)*r.muEff)
	if length/warmth >= 1.4+2/float64(n+1) {
		kept += float64(r.c1 * r.cC * (2 - r.cC))
		pull = 0
	}
	next.PathC = combine(1-r.cC, s.PathC, pull, y)

	// The active update. An offspring's negative weight is divided by its squared length under C, which is
	// that of its z. So no variance can fall below zero.
	weights := slices.Clone(r.weights)
	if isActive {
		for k, weight := range r.negativeWeights {
			worse := ranked[len(r.weights)+k]
			weights = append(weights, weight*float64(n)/dot(worse.z, worse.z))
			kept -= float64(r.cMu * weight)
		}
	}

	// The rank-one and the rank-μ update of the covariance.
	next.C = make([][]float64, n)
	for i, old := range s.C {
		row := combine(kept, old, r.c1*next.PathC[i], s.upTo(next.PathC, i))
		for k, weight := range weights {
			addScaled(row, r.cMu*weight*ranked[k].y[i], s.upTo(ranked[k].y, i))
		}
		next.C[i] = row
	}
	return next
}

// deviations returns the least and the greatest standard deviation along an axis.
func (s strategy) deviations() (least, greatest float64) {
	var variances []float64
	for _, row := range s.C {
		variances = append(variances, row[len(row)-1])
	}
	return s.Sigma * math.Sqrt(slices.Min(variances)), s.Sigma * math.Sqrt(slices.Max(variances))
}

// rates are the tutorial's default parameters, from its table 1.
type rates struct {
	weights         []float64 // of the better half
	negativeWeights []float64 // of the others
	muEff           float64
	cSigma, dSigma  float64
	cC, c1, cMu     float64
	expectedNorm    float64 // of a standard normal vector
}

func newRates(dimensions, lambda int, isDiagonal bool) (r rates) {
	total := 0.0
	for k := range lambda / 2 {
		r.weights = append(r.weights, rawWeight(k, lambda))
		total += r.weights[k]
	}
	for k := range r.weights {
		r.weights[k] /= total
	}
	n, muEff := float64(dimensions), 1/dot(r.weights, r.weights)
	r.muEff = muEff
	r.cSigma = (muEff + 2) / (n + muEff + 5)
	r.dSigma = 1 + float64(2*max(0, math.Sqrt((muEff-1)/(n+1))-1)) + r.cSigma
	r.cC = (4 + muEff/n) / (n + 4 + 2*muEff/n)
	speed := 1.0
	if isDiagonal { // which has far fewer entries to learn
		speed = (n + 2) / 3
	}
	r.c1 = speed * 2 / (float64((n+1.3)*(n+1.3)) + muEff)
	r.cMu = min(1-r.c1, speed*2*(muEff-2+1/muEff)/(float64((n+2)*(n+2))+muEff))
	r.expectedNorm = math.Sqrt(n) * (1 - 1/(4*n) + 1/(21*n*n))
	r.negativeWeights = r.weighWorseHalf(n, lambda)
	return r
}

// rawWeight is that of the offspring with k better ones, before it is scaled. It is below zero in the worse half.
func rawWeight(k, lambda int) float64 {
	return learn.Log(float64(lambda+1)/2) - learn.Log(float64(k+1))
}

// weighWorseHalf returns the negative weights, by the tutorial's equations 50 to 53.
func (r rates) weighWorseHalf(n float64, lambda int) (weights []float64) {
	total := 0.0
	for k := len(r.weights); k < lambda; k++ {
		weights = append(weights, rawWeight(k, lambda))
		total -= rawWeight(k, lambda)
	}
	muEff := total * total / dot(weights, weights)
	alpha := min(
		1+r.c1/r.cMu,             // at which C does not decay
		1+2*muEff/(r.muEff+2),    // in proportion to the offspring that share it
		(1-r.c1-r.cMu)/(n*r.cMu), // which keeps C positive definite
	)
	for k := range weights {
		weights[k] *= alpha / total
	}
	return weights
}

// dot returns the product of a with as much of b.
func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// combine returns a·u + b·v.
func combine(a float64, u []float64, b float64, v []float64) []float64 {
	sum := make([]float64, len(u))
	for i := range sum {
		sum[i] = float64(a*u[i]) + float64(b*v[i])
	}
	return sum
}

func addScaled(sum []float64, factor float64, v []float64) {
	for i := range sum {
		sum[i] += float64(factor * v[i])
	}
}
