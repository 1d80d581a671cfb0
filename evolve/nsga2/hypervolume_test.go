package nsga2

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheHypervolumeIsTheCountOfTheUnitCubesThatAPointDominates(t *testing.T) {
	const side = 5
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		objectives, cubes := 1+rng.IntN(4), 1
		points := make([][]float64, 1+rng.IntN(12))
		for range objectives {
			cubes *= side
			for i := range points {
				points[i] = append(points[i], float64(rng.IntN(side+2)-1))
			}
		}
		want := 0.0
		for cube := range cubes {
			covers := func(point []float64) bool {
				rest := cube
				return !slices.ContainsFunc(point, func(x float64) bool {
					corner := rest%side + 1
					rest /= side
					return x < float64(corner)
				})
			}
			if slices.ContainsFunc(points, covers) {
				want++
			}
		}
		if got := Hypervolume(points, make([]float64, objectives)); got != want {
			t.Fatalf("%v have the volume %v, not %v", points, want, got)
		}
	}
}
