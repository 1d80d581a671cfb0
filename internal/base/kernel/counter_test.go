package kernel

import (
	"slices"
	"testing"

	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/simd"
)

func TestACounterGivesTheSumsOfAProgram(t *testing.T) {
	if !simd.Wide {
		t.Skip("this processor or build has no counter")
	}
	const words, stride = 3, 2 * lanes
	rng := random.New(1)
	for range 200 {
		unit := 1 + rng.IntN(50)
		choices := []int{0, rng.IntN(400) - 200, rng.IntN(20) - 10, 1}
		weights := make([]float32, 64*words)
		for i := range weights {
			weights[i] = float32(unit * choices[rng.IntN(len(choices))])
		}
		p := NewProgram(words, 0)
		p.Add(0, Linear, weights, nil)
		b := &Batch{Len: 1 + rng.IntN(stride), Stride: stride, Scratch: make([]float32, p.ScratchSize())}
		for range words * stride {
			b.Planes = append(b.Planes, rng.Uint64())
		}
		got, want := make([]float32, stride), make([]float32, stride)
		NewCounter(weights).Run(b.Planes, stride, b.Len, got)
		p.runGo(b, want)
		if !slices.Equal(got[:b.Len], want[:b.Len]) {
			t.Fatalf("the sums are %v, want %v", got[:b.Len], want[:b.Len])
		}
	}
}

func TestWeightsThatAFloatWouldRoundGetNoCounter(t *testing.T) {
	if NewCounter(slices.Repeat([]float32{1<<18 + 1}, 64)) != nil {
		t.Error("they got one")
	}
}
