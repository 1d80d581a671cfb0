package search

import (
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/internal/base/random"
)

func TestRanksAreThoseOfTheirTwins(t *testing.T) {
	rng := random.New(1)
	odd := []float32{0, float32(math.Copysign(0, -1)), 1, -1, 3e6, -3e6, float32(math.Inf(1)), float32(math.NaN())}
	for range 2000 {
		n := 1 + rng.IntN(20)
		got, want, values := make([]rank, n, 32), make([]rank, n), make([]float32, 32)
		drawLots(got, *rng)
		drawLotsGo(want, *rng)
		for range 2 {
			for i := range values {
				values[i] = float32(rng.Normal(1))
				if rng.Happens(0.3) {
					values[i] = odd[rng.IntN(len(odd))]
				}
			}
			lower(got, values[:n])
			lowerGo(want, values[:n])
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the ranks are %x, want %x", got, want)
		}
		if a, b := lowest(values[:n]), lowestGo(values[:n]); a != b {
			t.Fatalf("the lowest of %v is at %d, want %d", values[:n], a, b)
		}
	}
}
