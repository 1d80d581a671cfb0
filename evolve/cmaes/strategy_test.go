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

// evaluations returns the median of those that it takes to reach 1e-10, with the default population, or the limit.
func evaluations(f func([]float64) float64, n int, start, sigma float64, isDiagonal bool) int {
	const seeds, limit = 5, 40_000
	var counts []int
	for seed := range uint64(seeds) {
		s, rng := newStrategy(slices.Repeat([]float64{start}, n), sigma, isDiagonal), random.New(seed)
		lambda, count := 4+int(3*math.Log(float64(n))), 0
		for best := math.Inf(1); best > 1e-10 && count < limit; count += lambda {
			offspring, fitness := s.ask(lambda, rng), []float64{}
			for _, o := range offspring {
				fitness = append(fitness, -f(o.x))
			}
			s, best = s.tell(rank(offspring, fitness)), -slices.Max(fitness)
		}
		counts = append(counts, count)
	}
	slices.Sort(counts)
	return counts[seeds/2]
}

// The usual figures are those of CMA-ES with positive weights, to two digits.
func TestTheTestFunctionsTakeTheUsualEvaluations(t *testing.T) {
	for _, c := range []struct {
		name         string
		f            func([]float64) float64
		n            int
		start, sigma float64
		isDiagonal   bool
		usual        float64
	}{
		{"sphere", sphere, 10, 1, 1, false, 1700},
		{"ellipsoid", ellipsoid, 10, 1, 1, false, 6000},
		{"turned ellipsoid", turnedEllipsoid, 10, 1, 1, false, 6000},
		{"Rosenbrock", rosenbrock, 20, 0, 0.1, false, 21_000},
		{"ellipsoid, diagonal", ellipsoid, 20, 1, 1, true, 5400},
	} {
		got := evaluations(c.f, c.n, c.start, c.sigma, c.isDiagonal)
		if t.Logf("%s: %d", c.name, got); math.Abs(float64(got)/c.usual-1) > 0.2 {
			t.Errorf("%s takes %d evaluations, and usually %v", c.name, got, c.usual)
		}
	}
	if got := evaluations(turnedEllipsoid, 10, 1, 1, true); got < 20_000 {
		t.Errorf("a diagonal covariance solves a turned ellipsoid in %d evaluations, so it is not turned", got)
	}
}
