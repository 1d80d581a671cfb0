package arena_test

import (
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

// pairing is a way in which the two games of an opening may depend on each other.
type pairing struct {
	draws float64 // the share of draws, of the most that the score leaves room for
	link  int     // +1: the opening decides who wins; -1: it decides which colour wins; 0: neither
}

// simulate draws games in which A's true score is known.
func (p pairing) simulate(rng *random.Stream, score float64, pairs int) (games arena.Outcomes) {
	draw := p.draws * 2 * min(score, 1-score)
	for pair := range int32(pairs) {
		luck := [2]float64{rng.Float64(), rng.Float64()}
		if p.link != 0 && rng.Happens(0.6) {
			luck[1] = 0.5 + float64(p.link)*(luck[0]-0.5)
		}
		for _, u := range luck {
			game := arena.Outcome{Opening: pair}
			if u < score-draw/2 {
				game.Sign = 1
			} else if u >= score+draw/2 {
				game.Sign = -1
			}
			games = append(games, game)
		}
	}
	return games
}

var pairings = []pairing{{0, 0}, {0.6, 0}, {0.1, 1}, {0.1, -1}}

func TestIntervalsCoverTheTrueScore(t *testing.T) {
	must.BeThorough(t, "it simulates tens of millions of games")
	const trials = 2500
	rng := random.New(1)
	for _, p := range pairings {
		for _, pairs := range []int{1, 3, 10, 30, 100, 250} {
			for _, score := range []float64{0.01, 0.2, 0.5, 0.65, 0.8, 0.95} {
				covered := 0.0
				for range trials {
					if e := p.simulate(rng, score, pairs).Score(); e.Low <= score && score <= e.High {
						covered += 1.0 / trials
					}
				}
				if tight := pairs >= 100 && score >= 0.2 && score <= 0.8; covered < 0.93 || tight && covered > 0.97 {
					t.Errorf("%+v, %d pairs, score %v: covered %.1f%%", p, pairs, score, 100*covered)
				}
			}
		}
	}
}

func TestRepeatingAListOfOpeningsDoesNotNarrowTheInterval(t *testing.T) {
	games := pairing{}.simulate(random.New(1), 0.6, 20)
	if once, often := games.Score(), slices.Repeat(games, 50).Score(); math.Abs(once.Low-often.Low) > 1e-9 {
		t.Errorf("once %+v, fifty times %+v", once, often)
	}
}

func TestThreeWinsInFourAre191Elo(t *testing.T) {
	if elo := (arena.Estimate{Value: 0.75, Low: 0.5, High: 1}).Elo(); math.Round(elo.Value) != 191 || elo.Low != 0 || !math.IsInf(elo.High, 1) {
		t.Errorf("got %+v", elo)
	}
}
