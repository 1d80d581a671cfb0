package kernel

import (
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
)

func TestProgramGivesTheSameBitsAsItsTwin(t *testing.T) {
	rng, game := random.New(1), othello.Game
	for range 100 {
		p := NewProgram(game.Words(), len(game.Features()))
		for range 1 + rng.IntN(12) {
			bits, links := make([]float32, 64*game.Words()), make([]Link, rng.IntN(6))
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
		for c := game.NewCursor(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
			b := c.Children()
			got, want := make([]float32, b.Stride()), make([]float32, b.Stride())
			p.Evaluate(b, got)
			p.runGo(b, b.Features(), want)
			for i := range b.Len() {
				if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
					t.Fatalf("child %d of %s is %v, want %v", i, c.Text(), got[i], want[i])
				}
			}
		}
	}
}
