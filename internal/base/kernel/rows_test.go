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
		height, width, count := 1+rng.IntN(30), Width*(1+rng.IntN(9)), 1+rng.IntN(96)
		table := draw[int16](rng, height*width, 1<<16)
		check := func(name string, same bool) {
			if !same {
				t.Fatalf("%s differs with %d rows of %d", name, height, width)
			}
		}

		got, want, some := make([]int16, width), make([]int16, width), draw[uint32](rng, count, height)
		SumRows(got, table, some)
		sumRowsGo(want, table, some)
		check("SumRows", slices.Equal(got, want))

		indices, shifts := draw[int16](rng, count, 2*height), make([]Shift, rng.IntN(count))
		for i := range shifts {
			start := rng.IntN(height)
			shifts[i] = Shift{Start: uint32(start), Index: uint16(i), Last: uint16(height - 1 - start), Worth: int16(rng.IntN(2*height) - height)}
		}
		from, more := draw[int16](rng, width, 1<<16), some[:rng.IntN(count)]
		ShiftRows(got, from, table, indices, shifts, more)
		shiftRowsGo(want, from, table, indices, shifts, more)
		check("ShiftRows", slices.Equal(got, want))

		planes, wordBytes, binnings, bytes := make([]uint64, 3*height), make([]uint32, height), make([]Binning, height), 0
		for w := range height {
			planes[3*w], wordBytes[w] = rng.Uint64(), 1+uint32(rng.IntN(8))
			binnings[w] = Binning{Feature: uint32(rng.IntN(height)), PerUnit: float32(100 * rng.Float64()), First: uint32(w)}
			bytes += int(wordBytes[w])
		}
		gotPicks, wantPicks, features := make([]uint32, bytes+7), make([]uint32, bytes), noise(rng, 3*height)
		samePieces := Pick(gotPicks, planes, 3, wordBytes) == pickGo(wantPicks, planes, 3, wordBytes)
		check("Pick", samePieces && slices.Equal(gotPicks[:bytes], wantPicks))
		features[0] = float32(math.NaN())
		Bin(gotPicks, features, 3, binnings)
		binGo(wantPicks, features, 3, binnings)
		check("Bin", slices.Equal(gotPicks[:bytes], wantPicks))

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
			steps = append(steps, Step{Row: row, Slope: uint32(rng.IntN(3))})
		}
		perSize := float32(math.Pow(10, -6*rng.Float64())) // some go past the range of the table
		schedule := Schedule{PerPatience: float32(rng.Float64()), PerRate: perSize, PerCeiling: perSize * float32(rng.Float64())}
		gotVisits, wantVisits := make([]float32, height), make([]float32, height)
		slopes, gotExact := noise(rng, 3*width), noise(rng, height*width)
		wantExact, wantTable := slices.Clone(gotExact), slices.Clone(table)
		Nudge(gotExact, table, gotVisits, slopes, width, steps, schedule)
		nudgeGo(wantExact, wantTable, wantVisits, slopes, width, steps, schedule)
		check("Nudge", slices.Equal(gotExact, wantExact) && slices.Equal(table, wantTable) && slices.Equal(gotVisits, wantVisits))
	}
}
