package ladder

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/builtin"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/search"
)

var coverageSeeds = flag.Int("seeds", 0, "measure the coverage of ratings over this many seeds")

// coverage counts the ratings of MCTS, whose right rating is its own playouts.
type coverage struct {
	covering int
	stated   int       // with at least one end
	widths   []float64 // of those with two ends, as the ratio of the ends, in order
}

// coverageOf rates as the command does, with seeds from 1.
func coverageOf(t *testing.T, name string, playouts, length, seeds int) (c coverage) {
	game := games.Find(builtin.Games, name)
	agent := must.Get(agents.Catalog{}.Load(game, fmt.Sprint("mcts,nodes=", playouts), search.Options{}))
	openings, venue := must.Get(arena.LoadOpenings(t.Context(), game, names.Unseen)), arena.New(game, 0)
	for seed := range uint64(seeds) {
		r := must.Get(Climb{Game: game, Agent: agent, Openings: openings, Seed: seed + 1, Games: length}.Rate(t.Context(), venue))
		if covers(r, float64(playouts)) {
			c.covering++
		}
		if r.Low != nil || r.High != nil {
			c.stated++
		}
		if r.Low != nil && r.High != nil {
			c.widths = append(c.widths, *r.High / *r.Low)
		}
	}
	slices.Sort(c.widths)
	return c
}

func TestMCTSIsRatedAtItsOwnPlayouts(t *testing.T) {
	const seeds = 3
	if c := coverageOf(t, "hex-5", 16, 2000, seeds); c.covering < seeds || len(c.widths) < seeds {
		t.Errorf("of %d intervals, %d cover it and %d have two ends", seeds, c.covering, len(c.widths))
	}
}

func TestCoverage(t *testing.T) {
	seeds := *coverageSeeds
	if seeds == 0 {
		t.Skip("it plays thousands of games for each seed: give -seeds 200")
	}
	for _, length := range []int{10, 40, 200, 2000} {
		for name, playouts := range map[string]int{"hex-5": 16, "kalah": 6, "othello-6": 5} {
			t.Run(fmt.Sprint(name, "/", length), func(t *testing.T) {
				c := coverageOf(t, name, playouts, length, seeds)
				t.Logf("nodes=%d: %d of %d cover, %d have an end, %d have two", playouts, c.covering, seeds, c.stated, len(c.widths))
				if len(c.widths) > 0 {
					t.Logf("the median ratio of the ends is %.2f", c.widths[len(c.widths)/2])
				}
				if 100*c.covering < 92*seeds {
					t.Error("that is below 92%")
				}
			})
		}
	}
}
