package ladder

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/search"
)

// dice is a venue that draws each game's result by lot, given the playouts of the rung.
type dice func(playouts float64, rng *random.Stream) int8

func (d dice) Play(_ context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	m := matches[0]
	var outcomes arena.Outcomes
	for n := m.From; n < m.From+m.Games; n++ {
		outcomes = append(outcomes, arena.Outcome{Sign: d(float64(m.B.Nodes), random.New(m.Seed, uint64(n))), Opening: int32(n / 2), Plies: 60})
	}
	return []arena.Outcomes{outcomes}, nil
}

func ratedAt(truth, slope float64) dice {
	return func(playouts float64, rng *random.Stream) int8 {
		if rng.Happens(1 / (1 + math.Pow(playouts/truth, slope))) {
			return 1
		}
		return -1
	}
}

func covers(r Rating, truth float64) bool {
	return (r.Low == nil || *r.Low <= truth) && (r.High == nil || *r.High >= truth)
}

func TestIntervalsCoverTheTruthAtAnySlope(t *testing.T) {
	must.BeThorough(t, "it fits many ratings")
	const seeds = 60
	covered := 0
	for seed := range uint64(seeds) {
		truth, slope := 20*math.Pow(1.1, float64(seed)), []float64{0.5, 1, 2}[seed%3]
		r := must.Get(Climb{Game: othello.Game, Seed: seed, Games: 400}.Rate(t.Context(), ratedAt(truth, slope)))
		if r.Playouts == nil || r.Low == nil || r.High == nil || *r.High / *r.Low > 1+6/(slope*slope) || r.Games() != 400 {
			t.Fatalf("%v at a slope of %v is rated %s in %d games", truth, slope, r, r.Games())
		}
		if covers(r, truth) {
			covered++
		}
	}
	if covered < 53 {
		t.Errorf("%d of %d intervals cover the truth", covered, seeds)
	}
}

func TestAnAgentBeyondTheLadderIsSaidToBe(t *testing.T) {
	perfect := func(playouts float64, rng *random.Stream) int8 { return max(ratedAt(50, 1)(playouts, rng), 0) }
	for saying, venue := range map[string]dice{"beyond the top": perfect, "below the bottom": ratedAt(0.1, 1)} {
		r := must.Get(Climb{Game: othello.Game}.Rate(t.Context(), venue))
		if r.Playouts != nil || (r.Low == nil) == (r.High == nil) || !strings.Contains(r.Verdict(), saying) {
			t.Errorf("want %q, got %q", saying, r.Verdict())
		}
	}
}

func TestAClimbKeepsToItsPlayouts(t *testing.T) {
	const limit = 1_000_000
	r, spent := must.Get(Climb{Game: othello.Game, Playouts: limit}.Rate(t.Context(), ratedAt(1e9, 1))), 0
	for _, rung := range r.Rungs {
		spent += 30 * rung.Games * rung.Playouts
	}
	if spent > limit || spent < limit/3 || !strings.HasPrefix(r.String(), "at least") {
		t.Errorf("it spent %d playouts, to say %q", spent, r)
	}
}

func TestMCTSIsRatedAtItsOwnPlayouts(t *testing.T) {
	must.BeThorough(t, "it plays 3,000 games of MCTS")
	const playouts = 24
	agent, covered := must.Get(agents.Catalog{}.Load(othello.Game, fmt.Sprint("mcts,nodes=", playouts), search.Options{})), 0
	for seed := range uint64(20) {
		climb := Climb{Game: othello.Game, Agent: agent, Openings: arena.RandomOpenings(8), Seed: seed, Games: 150}
		if r := must.Get(climb.Rate(t.Context(), arena.New(othello.Game, 0))); r.Low != nil && r.High != nil && covers(r, playouts) {
			covered++
		}
	}
	if t.Log(covered, "of 20"); covered < 17 {
		t.Errorf("%d of 20 intervals cover it", covered)
	}
}
