package kernel

import (
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/internal/base/random"
)

func TestProgramGivesTheSameBitsAsItsTwin(t *testing.T) {
	const words, features, stride = 2, 5, 2 * lanes
	rng := random.New(1)
	for range 100 {
		p := NewProgram(words, features)
		for range 1 + rng.IntN(12) {
			bits, links := make([]float32, 64*words), make([]Link, rng.IntN(6))
			for range rng.IntN(100) {
				bits[rng.IntN(len(bits))] = float32(rng.Normal(1))
			}
			if rng.Happens(0.3) {
				copy(bits[32*rng.IntN(4):], slices.Repeat([]float32{float32(rng.Normal(1))}, 32))
			}
			for i := range links {
				links[i] = Link{p.Feature(rng.IntN(p.features + len(p.nodes))), float32(rng.Normal(0.3))}
			}
			p.Add(float32(rng.Normal(1)), Activation(rng.IntN(3)), bits, links)
		}
		for range 20 {
			b := &Batch{Len: 1 + rng.IntN(stride), Stride: stride, Scratch: make([]float32, p.ScratchSize())}
			for range words * stride {
				b.Planes = append(b.Planes, rng.Uint64())
			}
			for range features * stride {
				b.Features = append(b.Features, float32(rng.Normal(10)))
			}
			got, want := make([]float32, stride), make([]float32, stride)
			p.Run(b, got)
			p.runGo(b, want)
			for i := range b.Len {
				if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
					t.Fatalf("position %d of %d is %v, want %v", i, b.Len, got[i], want[i])
				}
			}
		}
	}
}
