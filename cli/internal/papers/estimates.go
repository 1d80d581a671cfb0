package papers

import (
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/stats"
)

// mean estimates a measure across seeds.
func mean[T any](all []T, measure func(T) float64) arena.Estimate {
	return stats.Mean(measures(all, measure))
}

// percent estimates a share across seeds, in hundredths. Each seed measured it in some games or positions.
func percent[T any](all []T, trials int, measure func(T) float64) arena.Estimate {
	var shares []arena.Estimate
	for _, one := range all {
		shares = append(shares, stats.Counted(measure(one), trials))
	}
	return report.Percent(stats.Share(shares))
}

// gain is [percent] for how far one share lies above another.
func gain[T any](all []T, trials int, measure func(T) (after, before float64)) arena.Estimate {
	var gains []arena.Estimate
	for _, one := range all {
		after, before := measure(one)
		gains = append(gains, stats.Difference(stats.Counted(after, trials), stats.Counted(before, trials)))
	}
	return report.Percent(stats.Across(gains))
}

func measures[T any](all []T, measure func(T) float64) (values []float64) {
	for _, one := range all {
		values = append(values, measure(one))
	}
	return values
}
