package rl_test

import (
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func BenchmarkRound(b *testing.B) {
	for _, game := range []*games.Game{othello.Game, checkers.Game, hex.Games[9-5]} {
		for _, recipe := range []string{recipes.Default, "league", "strong"} {
			b.Run(game.Name()+"/"+recipe, func(b *testing.B) {
				s := must.Get(recipes.Train(game, recipe))
				must.Do(settings.Of(s.Algorithm).Apply(settings.Layer{"rounds": b.N, "play-off": 0}))
				result := must.Get(s.Run(b.Context(), learn.Env{Game: game}))
				b.ReportMetric(float64(result.Games)/b.Elapsed().Seconds(), "games/s")
			})
		}
	}
}
