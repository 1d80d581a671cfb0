package arena_test

import (
	"math"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/search"
)

func TestPublishedPlayersMakeTheirLeagueScores(t *testing.T) {
	must.BeThorough(t, "it plays the league's long matches")
	load := func(spec string) *agents.Agent {
		return must.Get(agents.Catalog{}.Load(othello.Game, spec+",blind=true", search.Options{Depth: 1, Epsilon: 0.1}))
	}
	for _, test := range []struct {
		file, white string
		published   float64
	}{
		{"Jaskowski2014All2.player", "swap", 0.959}, {"Burrow2011ETDL.player", "negate", 0.84},
		{"LucasRunarsson2006.wpc", "negate", 0.545},
		{"JaskowskiSzubert2015CoCMAES-4+2x2.player", "swap", 0.736}, // by its authors' own program; see docs/experiments.md
	} {
		match := arena.Match{A: load(must.Data(t, "othello/players/"+test.file) + ",white=" + test.white), B: load("wpc"), Games: 10_000}
		score := must.Get(arena.New(othello.Game, 0).Play(t.Context(), match))[0].Score()
		t.Logf("%s: %+v", test.file, score)
		if math.Abs(score.Value-test.published) > 0.015 {
			t.Errorf("%s has a published score of %v", test.file, test.published)
		}
	}
}
