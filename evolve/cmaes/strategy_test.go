package cmaes

import (
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/internal/base/random"
)

func sphere(x []float64) float64 { return dot(x, x) }

// ellipsoid has a condition of a million.
func ellipsoid(x []float64) (sum float64) {
	for i := range x {
		sum += math.Pow(1e6, float64(i)/float64(len(x)-1)) * x[i] * x[i]
	}
	return sum
}

// turnedEllipsoid is that one reflected, so that its axes are not the coordinates.
func turnedEllipsoid(x []float64) float64 {
	normal := make([]float64, len(x))
	for i := range normal {
		normal[i] = float64(1 + i%3)
	}
	return ellipsoid(combine(1, x, -2*dot(x, normal)/dot(normal, normal), normal))
}

func rosenbrock(x []float64) (sum float64) {
	for i := range x[1:] {
		across, along := x[i+1]-x[i]*x[i], 1-x[i]
		sum += 100*across*across + along*along
	}
	return sum
}

// trial is a function to minimise, and how the search for its minimum begins.
type trial struct {
	f                    func([]float64) float64
	n, lambda            int
	start, sigma         float64
	isDiagonal, isActive bool
}

// evaluations returns the median of those that it takes to reach 1e-10, or the limit.
func (c trial) evaluations() int {
	const seeds, limit = 11, 40_000
	var counts []int
	for seed := range uint64(seeds) {
		s, rng := newStrategy(slices.Repeat([]float64{c.start}, c.n), c.sigma, c.isDiagonal), random.New(seed)
		count := 0
		for best := math.Inf(1); best > 1e-10 && count < limit; count += c.lambda {
			offspring, fitness := s.ask(c.lambda, rng), []float64{}
			for _, o := range offspring {
				fitness = append(fitness, -c.f(o.x))
			}
			s, best = s.tell(rank(offspring, fitness), c.isActive), -slices.Max(fitness)
		}
		counts = append(counts, count)
	}
	slices.Sort(counts)
	return counts[seeds/2]
}

// The usual figures are those of CMA-ES with positive weights, to two digits.
func TestTheTestFunctionsTakeTheUsualEvaluations(t *testing.T) {
	for _, c := range []struct {
		name string
		trial
		usual float64
	}{
		{"sphere", trial{f: sphere, n: 10, lambda: 10, start: 1, sigma: 1}, 1700},
		{"ellipsoid", trial{f: ellipsoid, n: 10, lambda: 10, start: 1, sigma: 1}, 6000},
		{"turned ellipsoid", trial{f: turnedEllipsoid, n: 10, lambda: 10, start: 1, sigma: 1}, 6000},
		{"Rosenbrock", trial{f: rosenbrock, n: 20, lambda: 12, sigma: 0.1}, 21_000},
		{"ellipsoid, diagonal", trial{f: ellipsoid, n: 20, lambda: 12, start: 1, sigma: 1, isDiagonal: true}, 5400},
	} {
		got := c.evaluations()
		if t.Logf("%s: %d", c.name, got); math.Abs(float64(got)/c.usual-1) > 0.2 {
			t.Errorf("%s takes %d evaluations, and usually %v", c.name, got, c.usual)
		}
	}
	turned := trial{f: turnedEllipsoid, n: 10, lambda: 10, start: 1, sigma: 1, isDiagonal: true}
	if got := turned.evaluations(); got < 20_000 {
		t.Errorf("a diagonal covariance solves a turned ellipsoid in %d evaluations, so it is not turned", got)
	}
}

// The figures of pycma 4.4.0 are its medians over the seeds 1 to 11, from the same start to the same target.
func TestTheActiveUpdateTakesAsManyEvaluationsAsPycma(t *testing.T) {
	for _, c := range []struct {
		name string
		trial
		pycma float64
	}{
		{"ellipsoid", trial{f: ellipsoid, n: 20, lambda: 40, start: 1, sigma: 1}, 16_400},
		{"ellipsoid", trial{f: ellipsoid, n: 20, lambda: 12, start: 1, sigma: 1}, 13_272},
		{"Rosenbrock", trial{f: rosenbrock, n: 20, lambda: 40, sigma: 0.1}, 27_120},
		{"Rosenbrock", trial{f: rosenbrock, n: 20, lambda: 12, sigma: 0.1}, 16_764},
	} {
		c.isActive = true
		got := c.evaluations()
		t.Logf("%s, λ = %d: %d", c.name, c.lambda, got)
		if math.Abs(float64(got)/c.pycma-1) > 0.15 {
			t.Errorf("%s takes %d evaluations with λ = %d, and pycma %v", c.name, got, c.lambda, c.pycma)
		}
	}
}

// The worst case is a worse half that lies all in one direction, in every generation.
func TestTheActiveUpdateLeavesEveryVarianceAboveZero(t *testing.T) {
	for _, isDiagonal := range []bool{false, true} {
		for _, lambda := range []int{4, 5, 40, 400} {
			const n = 10
			s, rng := newStrategy(make([]float64, n), 1, isDiagonal), random.New(1)
			for range 20 {
				offspring := s.ask(lambda, rng)
				for k := lambda / 2; k < lambda; k++ {
					offspring[k] = offspring[lambda-1]
				}
				s = s.tell(offspring, true)
				if least, _ := s.deviations(); math.IsNaN(least) || least == 0 {
					t.Fatalf("with λ = %d, generation %d has the deviation %v", lambda, s.Generation, least)
				}
			}
		}
	}
}
