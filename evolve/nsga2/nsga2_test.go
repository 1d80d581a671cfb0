package nsga2_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/evolve/nsga2"
	"github.com/spar/spar/internal/base/random"
)

func ExampleFronts() {
	fmt.Println(nsga2.Fronts([][]float64{{1, 1}, {3, 0}, {2, 2}, {0, 0}}))
	// Output: [[1 2] [0] [3]]
}

func TestFrontsEqualRepeatedPeeling(t *testing.T) {
	rng := random.New(1)
	for range 200 {
		points, objectives := make([][]float64, 1+rng.IntN(40)), 1+rng.IntN(4)
		for i := range points {
			for range objectives {
				points[i] = append(points[i], float64(rng.IntN(5)))
			}
		}
		left := slices.Clone(points)
		for rank, front := range nsga2.Fronts(points) {
			var want []int
			for i, p := range left {
				if p != nil && !slices.ContainsFunc(left, func(q []float64) bool { return q != nil && dominates(q, p) }) {
					want = append(want, i)
				}
			}
			if !slices.Equal(slices.Sorted(slices.Values(front)), want) {
				t.Fatalf("front %d of %v is %v, want %v", rank, points, front, want)
			}
			for _, i := range want {
				left[i] = nil
			}
		}
		if slices.ContainsFunc(left, func(p []float64) bool { return p != nil }) {
			t.Fatalf("some of %v are in no front", points)
		}
	}
}

func TestTheEndsOfAFrontComeFirstAndCrowdedPointsLast(t *testing.T) {
	order := nsga2.Order([][]float64{{0, 0}, {9, 1}, {5, 5}, {8, 2}, {0, 10}, {10, 0}})
	if want := []int{4, 5, 2, 3, 1, 0}; !slices.Equal(order, want) {
		t.Errorf("the order is %v, want %v", order, want)
	}
}

// ZDT1 (Zitzler, Deb and Thiele, 2000) minimises f1 and f2. Its front is f2 = 1 - √f1, f1 from 0 to 1.
func TestSelectionFindsTheWholeFrontOfZDT1(t *testing.T) {
	const size, genes = 60, 10
	objectives := func(x []float64) []float64 {
		g := 1.0
		for _, v := range x[1:] {
			g += 9 * v / (genes - 1)
		}
		return []float64{-x[0], -g * (1 - math.Sqrt(x[0]/g))}
	}
	rng := random.New(1)
	var parents [][]float64
	for range 300 {
		crowd := slices.Clone(parents)
		for len(crowd) < 2*size {
			child := make([]float64, genes)
			mates := [2]int{min(rng.IntN(size), rng.IntN(size)), min(rng.IntN(size), rng.IntN(size))}
			for i := range child {
				if child[i] = rng.Float64(); parents != nil {
					child[i] = parents[mates[rng.IntN(2)]][i]
				}
				if rng.Happens(1.0 / genes) {
					child[i] = min(max(child[i]+rng.Normal(0.1), 0), 1)
				}
			}
			crowd = append(crowd, child)
		}
		var points [][]float64
		for _, x := range crowd {
			points = append(points, objectives(x))
		}
		parents = nil
		for _, i := range nsga2.Order(points)[:size] {
			parents = append(parents, crowd[i])
		}
	}

	covered := []float64{0, 1}
	for _, x := range parents {
		f := objectives(x)
		if miss := -f[1] - (1 - math.Sqrt(-f[0])); miss > 0.01 {
			t.Errorf("(%.3f, %.3f) lies %.3f above the front", -f[0], -f[1], miss)
		}
		covered = append(covered, -f[0])
	}
	slices.Sort(covered)
	for i := range covered[1:] {
		if covered[i+1]-covered[i] > 0.08 {
			t.Errorf("the front is empty from %.3f to %.3f", covered[i], covered[i+1])
		}
	}
}

// dominates is the definition, to hold the package's own against.
func dominates(a, b []float64) bool {
	for i := range a {
		if a[i] < b[i] {
			return false
		}
	}
	return !slices.Equal(a, b)
}
