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

// z95 is the point of the normal distribution that leaves 2.5% above it.
const z95 = 1.959963984540054

// Mean estimates a mean with Student's interval. One sample, or several that are equal, say nothing of
// how they vary, and the interval's ends are NaN.
func Mean(samples []float64) arena.Estimate {
	mean, variance := stat.MeanVariance(samples, nil)
	if math.IsNaN(mean) || slices.Min(samples) == slices.Max(samples) {
		return arena.Estimate{Value: mean, Low: math.NaN(), High: math.NaN()}
	}
	n := float64(len(samples))
	return around(mean, math.Sqrt(variance/n), n-1)
}

// Across is [Mean] for samples that were each measured with some noise. Seeds may agree by luck, so the
// interval also covers the one that their games together give. A sample with NaN ends has no known noise.
func Across(samples []arena.Estimate) arena.Estimate {
	mean := Mean(values(samples))
	if len(samples) == 1 {
		return mean
	}
	return cover(mean, pooled(samples))
}

// Share is [Across] for numbers between 0 and 1.
func Share(samples []arena.Estimate) arena.Estimate {
	e := Across(samples)
	return arena.Estimate{Value: e.Value, Low: max(e.Low, 0), High: min(e.High, 1)}
}

// Counted returns a share of some independent trials, with Wilson's interval.
func Counted(share float64, trials int) arena.Estimate {
	n := float64(trials)
	centre := (float64(share*n) + z95*z95/2) / (n + z95*z95)
	radius := z95 * math.Sqrt(float64(n*share*(1-share))+z95*z95/4) / (n + z95*z95)
	return arena.Estimate{Value: share, Low: centre - radius, High: centre + radius}
}

// Difference estimates a less b, which were measured independently, by Newcombe's method.
func Difference(a, b arena.Estimate) arena.Estimate {
	value := a.Value - b.Value
	return arena.Estimate{
		Value: value,
		Low:   value - math.Hypot(a.Value-a.Low, b.High-b.Value),
		High:  value + math.Hypot(a.High-a.Value, b.Value-b.Low),
	}
}

// pooled estimates the mean of some samples from their own intervals alone, as [Difference] does.
func pooled(samples []arena.Estimate) arena.Estimate {
	var below, above float64
	for _, sample := range samples {
		below = math.Hypot(below, sample.Value-sample.Low)
		above = math.Hypot(above, sample.High-sample.Value)
	}
	mean, n := stat.Mean(values(samples), nil), float64(len(samples))
	return arena.Estimate{Value: mean, Low: mean - below/n, High: mean + above/n}
}

// cover widens an estimate to cover another's interval. Either may have none.
func cover(e, other arena.Estimate) arena.Estimate {
	if math.IsNaN(e.Low) || other.Low < e.Low {
		e.Low = other.Low
	}
	if math.IsNaN(e.High) || other.High > e.High {
		e.High = other.High
	}
	return e
}

func values(samples []arena.Estimate) []float64 {
	all := make([]float64, len(samples))
	for i, sample := range samples {
		all[i] = sample.Value
	}
	return all
}

func student(freedom float64) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: freedom} }

func around(value, standardError, freedom float64) arena.Estimate {
	radius := student(freedom).Quantile(0.975) * standardError
	return arena.Estimate{Value: value, Low: value - radius, High: value + radius}
}

// Welch estimates the mean of a less that of b, and tests whether it is 0. Each needs two samples, with
// intervals. As in [Across], the answer is never surer than their games allow.
func Welch(a, b []arena.Estimate) (difference arena.Estimate, p float64) {
	difference = Difference(pooled(a), pooled(b))
	p = normalP(difference)

	standardError, freedom := satterthwaite(values(a), values(b))
	if standardError == 0 {
		return difference, p
	}
	acrossSeeds := around(difference.Value, standardError, freedom)
	pAcrossSeeds := 2 * student(freedom).CDF(-math.Abs(difference.Value)/standardError)
	return cover(difference, acrossSeeds), max(p, pAcrossSeeds)
}

// Detectable returns the least true difference that [Welch] would find at 5% four times in five, as the surest of some
// tests under [Holm]. It takes the seeds to vary as these did.
func Detectable(a, b []arena.Estimate, tests int) float64 {
	const level, power = 0.05, 0.8
	critical := 1 - level/2/float64(tests)
	inGames := Difference(pooled(a), pooled(b))
	least := (inGames.High - inGames.Low) / (2 * z95) * (distuv.UnitNormal.Quantile(critical) + distuv.UnitNormal.Quantile(power))
	if standardError, freedom := satterthwaite(values(a), values(b)); standardError > 0 {
		return max(least, standardError*(student(freedom).Quantile(critical)+student(freedom).Quantile(power)))
	}
	return least
}

// normalP returns the two-sided p value against 0 that an estimate's interval implies, by its half on the side of 0.
func normalP(e arena.Estimate) float64 {
	switch {
	case e.Value > 0:
		return 2 * distuv.UnitNormal.CDF(-z95*e.Value/(e.Value-e.Low))
	case e.Value < 0:
		return 2 * distuv.UnitNormal.CDF(z95*e.Value/(e.High-e.Value))
	}
	return 1
}

// satterthwaite returns the standard error of the difference of two means, and its degrees of freedom.
func satterthwaite(a, b []float64) (standardError, freedom float64) {
	var variance, spread float64
	for _, samples := range [][]float64{a, b} {
		n := float64(len(samples))
		ofMean := stat.Variance(samples, nil) / n
		variance += ofMean
		spread += ofMean * ofMean / (n - 1)
	}
	return math.Sqrt(variance), variance * variance / spread
}

// Holm corrects the p values of several tests for their number.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	floats.Argsort(slices.Clone(p), order)
	corrected := make([]float64, len(p))
	highest := 0.0 // a test is never surer than one with a smaller p
	for rank, i := range order {
		highest = max(highest, min(p[i]*float64(len(p)-rank), 1))
		corrected[i] = highest
	}
	return corrected
}
