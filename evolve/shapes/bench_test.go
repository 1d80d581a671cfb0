package shapes_test

import (
	"testing"

	"github.com/spar/spar/evolve/shapes"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func BenchmarkGenerations(b *testing.B) {
	s := must.Get(recipes.For[*shapes.Settings](othello.Game, "shapes"))
	s.Budget, s.Generations, s.PlayOff = 0, 4, 0
	for b.Loop() {
		must.Get(learn.Learn(b.Context(), s, learn.Env{Game: othello.Game}))
	}
}
