package arena

import (
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/search"
)

func BenchmarkWPC(b *testing.B) {
	for _, game := range []*games.Game{othello.Game, checkers.Game} {
		b.Run(game.Name(), func(b *testing.B) {
			wpc := must.Get(agents.Catalog{}.Load(game, "wpc", search.Options{SecondBest: 0.05}))
			played := must.Get(New(game, 1).Play(b.Context(), Match{A: wpc, B: wpc, Games: b.N}))[0]
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "games/s")
			b.ReportMetric(played.Mean(func(o Outcome) float64 { return float64(o.Plies) }), "plies/game")
		})
	}
}
