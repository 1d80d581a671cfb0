package kernel

import (
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/chance"
)

func TestProgramGivesTheSameBitsAsItsTwin(t *testing.T) {
	random, game := chance.New(1), othello.Game
	for range 100 {
		p := NewProgram(game.Words(), len(game.Features()))
		for range 1 + random.IntN(12) {
			bits, links := make([]float32, 64*game.Words()), make([]Link, random.IntN(6))
			for range random.IntN(100) {
				bits[random.IntN(len(bits))] = float32(random.Normal(1))
			}
			if random.Happens(0.3) {
				copy(bits[32*random.IntN(4):], slices.Repeat([]float32{float32(random.Normal(1))}, 32))
			}
			for i := range links {
				links[i] = Link{p.Feature(random.IntN(p.features + len(p.nodes))), float32(random.Normal(0.3))}
			}
			p.Add(float32(random.Normal(1)), Activation(random.IntN(3)), bits, links)
		}
		for c := game.NewCursor(); len(c.Moves()) > 0; c.Push(c.Moves()[random.IntN(len(c.Moves()))]) {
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
