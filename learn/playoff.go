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

// IsMilestone reports whether a step is 1, 2, 4, 8 or so on. Those cover a run wherever it ends, so extending it
// gives what a longer one would have.
func IsMilestone(step int) bool { return step > 0 && bits.OnesCount(uint(step)) == 1 }

// keepForPlayOff sets aside the leader of a milestone.
func (t *Task) keepForPlayOff(leader *models.Model) {
	const (
		most        = 8          // three rounds of halving
		mostWeights = 16_000_000 // in all, since each checkpoint holds them
	)
	if !IsMilestone(t.Round()) || t.settings.PlayOff == 0 || !t.hasPlayOff {
		return
	}
	staying := min(len(t.earlier), most-1, mostWeights/max(leader.Size(), 1))
	t.earlier = append([]*models.Model{leader}, t.earlier[:staying]...)
}

// playOff chooses a champion in at most limit fresh games against the task's opponents. An initial model
// stays the champion unless the run's best clearly beats it. With no games, the first finalist is the champion.
func (t *Task) playOff(ctx context.Context, finalists []*models.Model, limit int) (Result, error) {
	t.challenges = 0
	if t.Init == nil || t.settings.PlayOff == 0 {
		return t.bestOfRun(ctx, finalists, limit)
	}
	initial := t.InitialModel()
	best, err := t.bestOfRun(ctx, finalists, limit/2)
	if err != nil {
		return Result{}, err
	}
	result, err := t.challenge(ctx, initial, best.Champion, limit-best.Games)
	result.Games += best.Games
	result.KeptInit = result.Champion == initial
	return result, err
}

// bestOfRun chooses among the finalists, which come with the likeliest first. A run may have got worse, so the
// winner then defends its place against the earlier leaders.
func (t *Task) bestOfRun(ctx context.Context, finalists []*models.Model, limit int) (best Result, err error) {
	const earlierShare = 4 // a quarter of the games, since most runs are best at their end
	forEarlier := limit
	if len(finalists) > 1 {
		forEarlier = limit / earlierShare
	}
	if len(t.earlier) == 0 || forEarlier < 2*fewestGames {
		forEarlier = 0
	}
	if t.plan.Incumbent && len(finalists) > 1 {
		best, err = t.defend(ctx, finalists[0], finalists[1:], limit-forEarlier)
	} else {
		best, err = t.halve(ctx, finalists, limit-forEarlier)
	}
	if err != nil || forEarlier == 0 {
		return best, err
	}
	result, err := t.defend(ctx, best.Champion, t.earlier, limit-best.Games)
	result.Games += best.Games
	return result, err
}

// defend has half of the games choose the best of some challengers, which then meets the incumbent.
func (t *Task) defend(ctx context.Context, incumbent *models.Model, challengers []*models.Model, limit int) (Result, error) {
	best, err := t.halve(ctx, challengers, limit/2)
	if err != nil {
		return Result{}, err
	}
	result, err := t.challenge(ctx, incumbent, best.Champion, limit-best.Games)
	result.Games += best.Games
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
		outcomes, err := t.play(ctx, players, players[0], t.schedule(random.Derive(t.settings.Seed, random.PlayOff), round, each))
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
	outcomes, err := t.play(ctx, []*models.Model{incumbent, challenger}, incumbent, t.schedule(seed, t.challenges, each))
	t.challenges++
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
