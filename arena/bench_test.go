package arena

import (
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/search"
)

func BenchmarkOthelloWPC(b *testing.B) {
	wpc, err := agents.Catalog{}.Load(othello.Game, "wpc", search.Options{SecondBest: 0.05})
	if err != nil {
		b.Fatal(err)
	}
	if _, err := New(othello.Game, 1).Play(b.Context(), Match{A: wpc, B: wpc, Games: b.N}); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "games/s")
}
