package kernel

import (
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/internal/base/random"
)

func draw[T int16 | uint32](rng *random.Stream, n, limit int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(rng.IntN(limit))
	}
	return values
}

func TestRowKernelsGiveTheSameBitsAsTheirTwins(t *testing.T) {
	rng := random.New(1)
	for range 300 {
		height, width, count := 1+rng.IntN(30), Width*(1+rng.IntN(9)), Span*(1+rng.IntN(3))
		table := draw[int16](rng, height*width, 1<<16)
		before, after := draw[uint32](rng, count, height), draw[uint32](rng, count, height)
		copy(after, before[:rng.IntN(count+1)])
		check := func(name string, same bool) {
			if !same {
				t.Fatalf("%s differs with %d rows of %d", name, height, width)
			}
		}

		got, want, some := make([]int16, width), make([]int16, width), before[:1+rng.IntN(count)]
		SumRows(got, table, some)
		sumRowsGo(want, table, some)
		check("SumRows", slices.Equal(got, want))

		sumRowsGo(got, table, before)
		twin := slices.Clone(got)
		ExchangeRows(got, table, before, after)
		exchangeRowsGo(twin, table, before, after)
		sumRowsGo(want, table, after)
		check("ExchangeRows", slices.Equal(got, want) && slices.Equal(twin, want))

		starts, lasts := draw[uint32](rng, width, 1<<20), draw[uint32](rng, width, 1<<16)
		gotRows, wantRows := make([]uint32, width), make([]uint32, width)
		Offset(gotRows, want, starts, lasts)
		offsetGo(wantRows, want, starts, lasts)
		check("Offset", slices.Equal(gotRows, wantRows))

		biases, weights, gotHidden, wantHidden := noise(rng, width), noise(rng, width), noise(rng, width), noise(rng, width)
		sameValue := Head(gotHidden, want, biases, weights) == headGo(wantHidden, want, biases, weights)
		check("Head", sameValue && slices.Equal(gotHidden, wantHidden))

		var steps []Step
		for _, row := range some {
			size := math.Pow(10, 6*rng.Float64()) // some go past the range of the table
			steps = append(steps, Step{Row: row, Slope: uint32(rng.IntN(3)), Size: float32(size)})
		}
		slopes, gotExact := noise(rng, 3*width), noise(rng, height*width)
		wantExact, wantTable := slices.Clone(gotExact), slices.Clone(table)
		Nudge(gotExact, table, slopes, width, steps)
		nudgeGo(wantExact, wantTable, slopes, width, steps)
		check("Nudge", slices.Equal(gotExact, wantExact) && slices.Equal(table, wantTable))
	}
}
