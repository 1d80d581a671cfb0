package search_test

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/search"
)

var measured = flag.String("agent", "wpc,search=selective,nodes=2000", "the agent of BenchmarkParts")

// BenchmarkParts gives the score of the selective search against itself without each part, in b.N games.
func BenchmarkParts(b *testing.B) {
	for _, game := range []*games.Game{othello.Game, checkers.Game, chess.Game, hex.Games[2]} { // Hex on 7×7
		b.Run(game.Name(), func(b *testing.B) {
			whole := must.Get(agents.Catalog{}.Load(game, *measured, search.Options{}))
			margins := new(search.Margins)
			for _, part := range slices.Sorted(maps.Keys(search.Parts)) {
				lacking := &agents.Agent{Player: func(seed uint64) search.Player {
					s := search.New(whole.Evaluator, whole.Options, seed)
					s.Margins = margins
					s.Without(part)
					return s
				}}
				b.Run(part, func(b *testing.B) {
					match := arena.Match{A: whole, B: lacking, Openings: arena.RandomOpenings(game.OpeningPlies()).HeldOut(), Games: b.N}
					score := must.Get(arena.New(game, 0).Play(b.Context(), match))[0].Score()
					b.ReportMetric(score.Value, "score")
					b.ReportMetric((score.High-score.Low)/2, "±")
				})
			}
		})
	}
}
