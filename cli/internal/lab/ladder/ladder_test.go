package ladder

import (
	"context"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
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

// MCTS gains slowly below some playouts and quickly above them, so the two slopes may differ.
func TestIntervalsCoverTheTruthOnAnyCurve(t *testing.T) {
	const seeds, games = 20, 1000
	for _, slopes := range [][2]float64{{1, 1}, {0.3, 2}, {2, 0.3}} {
		covered, narrow := 0, 0
		for seed := range uint64(seeds) {
			truth := 20 * math.Pow(1.2, float64(seed))
			bent := func(playouts float64, rng *random.Stream) int8 {
				if playouts < truth {
					return ratedAt(truth, slopes[0])(playouts, rng)
				}
				return ratedAt(truth, slopes[1])(playouts, rng)
			}
			r := must.Get(Climb{Game: othello.Game, Seed: seed, Games: games}.Rate(t.Context(), dice(bent)))
			if covers(r, truth) {
				covered++
			}
			if r.Playouts != nil && *r.High / *r.Low < 10 {
				narrow++
			}
		}
		if covered < seeds-2 || narrow < seeds/2 {
			t.Errorf("with slopes %v, of %d intervals %d cover the truth and %d are narrow", slopes, seeds, covered, narrow)
		}
	}
}

func TestTenGamesGiveNoRating(t *testing.T) {
	for seed := range uint64(50) {
		r := must.Get(Climb{Game: othello.Game, Seed: seed, Games: 10}.Rate(t.Context(), ratedAt(16, 1)))
		if r.Playouts != nil || r.Low != nil || r.High != nil {
			t.Fatalf("seed %d is rated %s", seed, r)
		}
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

func TestAVerdictSaysWhomTheAgentBeats(t *testing.T) {
	rungs := []Rung{{Playouts: 32, Tally: arena.Tally{Games: 20}}}
	for want, r := range map[string]Rating{
		"it beats mcts.* 32 random games":          {Low: new(32.0), Rungs: rungs},
		"it loses to mcts.* 64 random games":       {High: new(64.0), Rungs: rungs},
		"it is a match for mcts.* 45 random games": {Low: new(32.0), Playouts: new(45.0), High: new(64.0), Rungs: rungs},
	} {
		if !regexp.MustCompile(want).MatchString(r.Verdict()) {
			t.Errorf("want %q, got %q", want, r.Verdict())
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
