package stats_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/stats"
	"github.com/spar/spar/internal/base/random"
)

func TestFiveSeedsGiveIntervalsThatCoverAndTestsThatErrOnceInTwenty(t *testing.T) {
	const trials = 4000
	rng := random.New(1)
	draw := func(deviation float64) (samples []float64) {
		for range 5 {
			samples = append(samples, rng.Normal(deviation))
		}
		return samples
	}
	var missed, rejected float64
	for range trials {
		a := draw(1)
		if e := stats.Mean(a); e.Low > 0 || e.High < 0 {
			missed += 1.0 / trials
		}
		e, p := stats.Welch(exact(a), exact(draw(3)))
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
	for _, test := range []struct {
		a, b        float64
		significant bool
	}{{1, 0.995, false}, {0.675, 0.64, false}, {0.64, 0.675, false}, {0.8, 0.6, true}, {0.6, 0.8, true}} {
		e, p := stats.Welch(twice(test.a, 200), twice(test.b, 200))
		if p < 0.05 != test.significant || (e.Low > 0 || e.High < 0) != test.significant {
			t.Errorf("%+v gave %+v, and p %v", test, e, p)
		}
	}
}

func TestSeedsThatAgreeAreNoSurerThanAllTheirGames(t *testing.T) {
	for _, share := range []float64{0, 0.675, 1} {
		samples := twice(share, 200)
		got, games := stats.Share(samples), stats.Counted(share, 400)
		if width := got.High - got.Low; !(width > 0.99*(games.High-games.Low) && width < samples[0].High-samples[0].Low) {
			t.Errorf("two seeds gave %+v, and their games %+v", got, games)
		}
	}
	if e := stats.Mean([]float64{0.1, 0.1, 0.1}); !math.IsNaN(e.Low) {
		t.Errorf("equal samples of unknown noise gave %+v", e)
	}
}

func TestCountedIsWilsonsInterval(t *testing.T) {
	// From Newcombe (1998), table I.
	if e := stats.Counted(81.0/263, 263); !floats.EqualApprox([]float64{e.Low, e.High}, []float64{0.2553, 0.3662}, 1e-4) {
		t.Errorf("got %+v", e)
	}
}

func twice(share float64, games int) []arena.Estimate {
	return []arena.Estimate{stats.Counted(share, games), stats.Counted(share, games)}
}

func exact(values []float64) (samples []arena.Estimate) {
	for _, value := range values {
		samples = append(samples, arena.Estimate{Value: value, Low: value, High: value})
	}
	return samples
}

func TestHolmStepsDown(t *testing.T) {
	if got := stats.Holm([]float64{0.04, 0.01, 0.6, 0.03}); !floats.EqualApprox(got, []float64{0.09, 0.04, 0.6, 0.09}, 1e-12) {
		t.Errorf("got %v", got)
	}
}
