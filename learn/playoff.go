package learn

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
)

// fewestGames is the least that a model plays in a round. Fewer would say less than its seeding does.
const fewestGames = 16

// playOff chooses a champion among finalists, which come with the likeliest first, in at most limit
// fresh games against the task's opponents. If there is an incumbent, such as an initial model, the best of the
// others has half of the games to beat that clearly. With a play-off of 0 in the settings, the first finalist is the champion.
func (t *Task) playOff(ctx context.Context, finalists []*models.Model, limit int) (Result, error) {
	var incumbent models.Model
	switch {
	case t.Init != nil && t.settings.PlayOff > 0:
		incumbent = *t.Init
		incumbent.Depth = t.settings.Depth
	case t.plan.Incumbent && len(finalists) > 1:
		incumbent, finalists = *finalists[0], finalists[1:]
	default:
		return t.halve(ctx, finalists, limit)
	}
	best, err := t.halve(ctx, finalists, limit/2)
	if err != nil {
		return Result{}, err
	}
	result, err := t.challenge(ctx, &incumbent, best.Champion, limit-best.Games)
	result.Games += best.Games
	result.KeptInit = t.Init != nil && result.Champion == &incumbent
	return result, err
}

// halve is successive halving: each round has an equal share of the games, and the better half by
// score, then by margin, go on.
func (t *Task) halve(ctx context.Context, finalists []*models.Model, limit int) (Result, error) {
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
		outcomes, err := t.play(ctx, players, t.schedule(random.Derive(t.settings.Seed, random.PlayOff), round, each))
		if err != nil {
			return Result{}, err
		}
		for i, finalist := range left {
			for _, game := range outcomes[i].All() {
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
	return Result{Champion: finalists[left[0]], Games: played}, nil
}

// challenge has the incumbent and a challenger play the same games, which had no part in choosing
// the challenger.
func (t *Task) challenge(ctx context.Context, incumbent, challenger *models.Model, limit int) (Result, error) {
	each := wholePairs(limit / 2)
	if each < fewestGames {
		return Result{Champion: incumbent}, nil
	}
	seed := random.Derive(t.settings.Seed, random.PlayOff, random.Comparing)
	outcomes, err := t.play(ctx, []*models.Model{incumbent, challenger}, t.schedule(seed, 0, each))
	if err != nil {
		return Result{}, err
	}
	if clearlyBetter(outcomes[1].All(), outcomes[0].All()) {
		return Result{Champion: challenger, Games: 2 * each}, nil
	}
	return Result{Champion: incumbent, Games: 2 * each}, nil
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
