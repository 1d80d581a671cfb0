package gym

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// fewestGames is the least that a model plays in a round. Fewer would say less than its seeding does.
const fewestGames = 16

// PlayOff chooses a champion among finalists, which come with the likeliest first, in at most limit
// fresh games against the gym's opponents. In a run from an initial model, the best finalist then has
// half of the games to beat that clearly, or the initial model stays. With a play-off of 0 in the
// settings, the first finalist is the champion.
func (g *Gym) PlayOff(ctx context.Context, finalists []*models.Model, limit int) (learn.Result, error) {
	if g.Init == nil || g.settings.PlayOff == 0 {
		return g.halve(ctx, finalists, limit)
	}
	best, err := g.halve(ctx, finalists, limit/2)
	if err != nil {
		return learn.Result{}, err
	}
	result, err := g.challenge(ctx, best.Champion, limit-best.Games)
	result.Games += best.Games
	return result, err
}

// halve is successive halving: each round has an equal share of the games, and the better half by
// score, then by margin, go on.
func (g *Gym) halve(ctx context.Context, finalists []*models.Model, limit int) (learn.Result, error) {
	rounds := func() int { return bits.Len(uint(len(finalists) - 1)) }
	for len(finalists) > 1 && limit < fewestGames*len(finalists)*rounds() {
		finalists = finalists[:len(finalists)/2]
	}
	// Records go by place in the list. Two finalists may be one pointer, but not after a checkpoint.
	type record struct{ points, margin int }
	records, left := make([]record, len(finalists)), make([]int, len(finalists))
	for i := range left {
		left[i] = i
	}
	played := 0
	for round := range rounds() {
		each := wholePairs((limit - played) / (rounds() - round) / len(left))
		var players []*models.Model
		for _, finalist := range left {
			players = append(players, finalists[finalist])
		}
		outcomes, err := g.Play(ctx, players, g.Deal(random.Derive(g.settings.Seed, random.PlayOff), round, each))
		if err != nil {
			return learn.Result{}, err
		}
		for i, finalist := range left {
			for _, game := range slices.Concat(outcomes[i]...) {
				records[finalist].points += int(game.Sign)
				records[finalist].margin += int(game.Margin)
			}
		}
		played += each * len(left)
		slices.SortStableFunc(left, func(a, b int) int {
			return cmp.Or(records[b].points-records[a].points, records[b].margin-records[a].margin)
		})
		left = left[:(len(left)+1)/2]
	}
	return learn.Result{Champion: finalists[left[0]], Games: played}, nil
}

// challenge has the initial model and a challenger play the same games, which had no part in choosing
// the challenger.
func (g *Gym) challenge(ctx context.Context, challenger *models.Model, limit int) (learn.Result, error) {
	start := *g.Init
	start.Depth = g.settings.Depth
	each := wholePairs(limit / 2)
	if each < fewestGames {
		return learn.Result{Champion: &start, KeptInit: true}, nil
	}
	seed := random.Derive(g.settings.Seed, random.PlayOff, random.Comparing)
	outcomes, err := g.Play(ctx, []*models.Model{&start, challenger}, g.Deal(seed, 0, each))
	if err != nil {
		return learn.Result{}, err
	}
	if clearlyBetter(slices.Concat(outcomes[1]...), slices.Concat(outcomes[0]...)) {
		return learn.Result{Champion: challenger, Games: 2 * each}, nil
	}
	return learn.Result{Champion: &start, Games: 2 * each, KeptInit: true}, nil
}

// clearlyBetter reports whether a leads b, in the same pairs of games, by more than luck would give.
// Between equals, the lead in each pair is as likely to be negative, so the variance of their sum is the
// sum of their squares.
func clearlyBetter(a, b arena.Outcomes) bool {
	const deviations = 2 // which an equal passes about once in 40 times
	lead, variance := 0, 0
	for i := 0; i < len(a); i += 2 {
		inPair := int(a[i].Sign + a[i+1].Sign - b[i].Sign - b[i+1].Sign)
		lead += inPair
		variance += inPair * inPair
	}
	return lead > 0 && lead*lead > deviations*deviations*variance
}

// wholePairs rounds games down, so that each opening is played from both sides.
func wholePairs(games int) int { return games - games%2 }

// playOffShare is the part of a run that is set aside for its play-off, at most: one in ten games.
const playOffShare = 10

// ForLearning returns the games of a budget that are not set aside for the play-off.
func ForLearning(s *learn.Settings) int { return s.Budget - min(s.PlayOff, s.Budget/playOffShare) }

// Split returns how many steps of stepGames each a run takes, and the games of its play-off. It takes the
// steps wanted if the budget allows; 0 wants them all. When the budget ends the run, the play-off has all
// that whole steps leave of it, so that runs with equal budgets play equally many games.
func Split(s *learn.Settings, wanted, stepGames int) (steps, playOff int) {
	affordable := ForLearning(s) / stepGames
	switch {
	case s.Budget == 0 || 0 < wanted && wanted <= affordable:
		playOff = min(s.PlayOff, wanted*stepGames/(playOffShare-1))
		if s.Budget > 0 {
			playOff = min(playOff, s.Budget-ForLearning(s))
		}
		return wanted, playOff
	case s.PlayOff == 0:
		return affordable, 0
	}
	return affordable, s.Budget - affordable*stepGames
}
