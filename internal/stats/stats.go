// Package stats draws conclusions across seeds.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spar/spar/arena"
)

// Mean estimates a mean with Student's interval. Of one sample, the interval's ends are NaN.
func Mean(samples []float64) arena.Estimate {
	mean, variance := stat.MeanVariance(samples, nil)
	n := float64(len(samples))
	return around(mean, math.Sqrt(variance/n), max(n-1, 1))
}

// Share is [Mean] for numbers between 0 and 1.
func Share(samples []float64) arena.Estimate {
	e := Mean(samples)
	return arena.Estimate{Value: e.Value, Low: max(e.Low, 0), High: min(e.High, 1)}
}

func student(freedom float64) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: freedom} }

func around(value, standardError, freedom float64) arena.Estimate {
	radius := student(freedom).Quantile(0.975) * standardError
	return arena.Estimate{Value: value, Low: value - radius, High: value + radius}
}

// Welch estimates the mean of a less that of b, and tests whether it is 0. Each needs two samples.
// A sample's variance is taken to be at least floor, the noise of measuring it.
func Welch(a, b []float64, floor float64) (difference arena.Estimate, p float64) {
	var means, variances [2]float64
	spread := 0.0
	for i, samples := range [][]float64{a, b} {
		mean, variance := stat.MeanVariance(samples, nil)
		n := float64(len(samples))
		means[i], variances[i] = mean, max(variance, floor)/n
		spread += variances[i] * variances[i] / (n - 1)
	}
	variance := variances[0] + variances[1]
	freedom, standardError := variance*variance/spread, math.Sqrt(variance)
	return around(means[0]-means[1], standardError, freedom), 2 * student(freedom).CDF(-math.Abs(means[0]-means[1])/standardError)
}

// Holm corrects the p values of several tests for their number.
func Holm(p []float64) []float64 {
	order, corrected, highest := make([]int, len(p)), make([]float64, len(p)), 0.0
	floats.Argsort(slices.Clone(p), order)
	for rank, i := range order {
		highest = max(highest, min(p[i]*float64(len(p)-rank), 1))
		corrected[i] = highest
	}
	return corrected
}
