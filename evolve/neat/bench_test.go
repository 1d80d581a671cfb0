package neat_test

import (
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func BenchmarkDefaultRecipe(b *testing.B) {
	for _, game := range []*games.Game{othello.Game, checkers.Game} {
		b.Run(game.Name(), func(b *testing.B) {
			s := must.Get(recipes.Evolve(game, recipes.Default))
			s.Budget = 60_000
			for b.Loop() {
				must.Get(s.Run(b.Context(), learn.Env{Game: game}))
			}
			b.ReportMetric(float64(b.N*s.Budget)/b.Elapsed().Seconds(), "games/s")
		})
	}
}
