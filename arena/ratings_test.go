package arena_test

import (
	"cmp"
	"math"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

func scoreAt(elo float64) float64 { return 1 / (1 + math.Pow(10, -elo/400)) }

func TestRatingsCoverTheTrueStrengths(t *testing.T) {
	const trials = 500
	truth, rng := []float64{-120, -40, 50, 110}, random.New(2)
	for _, p := range pairings {
		for _, pairs := range []int{5, 100} {
			covered := 0.0
			for range trials {
				var played []arena.Pairing
				for a := range truth {
					for b := range a {
						played = append(played, arena.Pairing{A: a, B: b, Games: p.simulate(rng, scoreAt(truth[a]-truth[b]), pairs)})
					}
				}
				for i, e := range must.Get(arena.Ratings(len(truth), played)) {
					if e.Low <= truth[i] && truth[i] <= e.High {
						covered += 1.0 / trials / float64(len(truth))
					}
				}
			}
			if covered < 0.93 || pairs == 100 && covered > 0.97 {
				t.Errorf("%+v, %d pairs: covered %.1f%%", p, pairs, 100*covered)
			}
		}
	}
}

// Player 1 is a copy of player 0, so the two tie on every opening, and their games against 2 are the same games.
func TestRatingsCoverTheTrueStrengthsWhenPairingsShareTheirLuck(t *testing.T) {
	const trials, pairs = 1000, 100
	rng, covered := random.New(4), 0.0
	for range trials {
		shared := pairing{}.simulate(rng, scoreAt(90), pairs)
		played := []arena.Pairing{{A: 0, B: 1, Games: tied(pairs)}, {A: 0, B: 2, Games: shared}, {A: 1, B: 2, Games: shared}}
		if e := must.Get(arena.Ratings(3, played))[2]; e.Low <= -60 && -60 <= e.High {
			covered += 1.0 / trials
		}
	}
	if covered < 0.93 {
		t.Errorf("covered %.1f%%", 100*covered)
	}
}

// tied returns games in which each side wins once from every opening.
func tied(pairs int32) (games arena.Outcomes) {
	for pair := range pairs {
		games = append(games, arena.Outcome{Opening: pair, Sign: 1}, arena.Outcome{Opening: pair, Sign: -1})
	}
	return games
}

func TestWithEqualGamesRatingsFollowTheScores(t *testing.T) {
	const players, pairs = 5, 30
	rng := random.New(5)
	for range 100 {
		var played []arena.Pairing
		var lead [players]int // wins less losses
		for a := range players {
			for b := range a {
				games := pairings[rng.IntN(len(pairings))].simulate(rng, 0.2+0.6*rng.Float64(), pairs)
				if a == 1 {
					games = tied(pairs)
				}
				played = append(played, arena.Pairing{A: a, B: b, Games: games})
				tally := games.Tally()
				lead[a] += tally.Wins - tally.Losses
				lead[b] -= tally.Wins - tally.Losses
			}
		}
		ratings := must.Get(arena.Ratings(players, played))
		for a := range players {
			for b := range a {
				if cmp.Compare(lead[a], lead[b]) != cmp.Compare(ratings[a].Value, ratings[b].Value) {
					t.Fatalf("the leads %v are rated %v", lead, ratings)
				}
			}
		}
	}
}

func TestPerfectScoresHaveFiniteRatingsInOrder(t *testing.T) {
	won := pairing{}.simulate(random.New(1), 1, 500)
	r := must.Get(arena.Ratings(3, []arena.Pairing{{A: 0, B: 1, Games: won}, {A: 0, B: 2, Games: won}, {A: 1, B: 2, Games: won}}))
	if !(r[0].Value > r[1].Value && r[1].Value > r[2].Value && r[0].High < 5000 && r[2].Low > -5000) {
		t.Errorf("got %+v", r)
	}
	_, err := arena.Ratings(3, []arena.Pairing{{A: 0, B: 1, Games: won}})
	must.Fail(t, err, "connect")
}

func TestTheSPRTKeepsItsErrorRates(t *testing.T) {
	const trials = 600
	rng := random.New(3)
	for _, test := range []arena.SPRT{{Elo0: 0, Elo1: 60}, {Elo0: 100, Elo1: 300}} {
		for _, p := range pairings {
			for i, elo := range []float64{test.Elo0, test.Elo1} {
				wrong := 0.0
				for range trials {
					games, played, llr := p.simulate(rng, scoreAt(elo), 800), 0, 0.0
					for math.Abs(llr) < arena.SPRTBound && test.NextLook(played) <= len(games) {
						played = test.NextLook(played)
						llr = test.LLR(games[:played])
					}
					if llr > 0 != (i == 1) {
						wrong += 1.0 / trials
					}
				}
				if noise := 2 * math.Sqrt(0.05*0.95/trials); wrong > 0.05+noise {
					t.Errorf("%+v, %+v, truly %v: wrong in %.1f%%", test, p, elo, 100*wrong)
				}
			}
		}
	}
}
