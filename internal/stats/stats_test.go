package stats_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spar/spar/internal/chance"
	"github.com/spar/spar/internal/stats"
)

func TestFiveSeedsGiveIntervalsThatCoverAndTestsThatErrOnceInTwenty(t *testing.T) {
	const trials = 4000
	random := chance.New(1)
	draw := func(deviation float64) (samples []float64) {
		for range 5 {
			samples = append(samples, random.Normal(deviation))
		}
		return samples
	}
	var missed, rejected float64
	for range trials {
		a := draw(1)
		if e := stats.Mean(a); e.Low > 0 || e.High < 0 {
			missed += 1.0 / trials
		}
		e, p := stats.Welch(a, draw(3), 1e-9)
		if p < 0.05 != (e.Low > 0 || e.High < 0) {
			t.Fatalf("p is %v, but the interval is %+v", p, e)
		} else if p < 0.05 {
			rejected += 1.0 / trials
		}
	}
	if min(missed, rejected) < 0.03 || max(missed, rejected) > 0.07 {
		t.Errorf("%.3f of the intervals missed, and %.3f of the tests rejected", missed, rejected)
	}
}

func TestSeedsThatAllAgreeDifferOnlyBeyondTheNoiseOfMeasuring(t *testing.T) {
	if _, p := stats.Welch([]float64{1, 1}, []float64{0.999, 0.999}, 1e-6); !(p > 0.05 && p < 1) {
		t.Errorf("p is %v", p)
	}
}

func TestHolmStepsDown(t *testing.T) {
	if got := stats.Holm([]float64{0.04, 0.01, 0.6, 0.03}); !floats.EqualApprox(got, []float64{0.09, 0.04, 0.6, 0.09}, 1e-12) {
		t.Errorf("got %v", got)
	}
}
