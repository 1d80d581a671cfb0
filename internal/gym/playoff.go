package gym

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/spar/spar/internal/chance"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// PlayOff chooses a champion among finalists, which come with the likeliest first, in at most limit
// fresh games against the gym's opponents. It is by successive halving: each round has an equal
// share of the games, and the better half by score, then by margin, go on.
func (g *Gym) PlayOff(ctx context.Context, finalists []*models.Model, limit int) (learn.Result, error) {
	const fewest = 16 // games for a finalist in a round; fewer would say less than its seeding does
	rounds := func() int { return bits.Len(uint(len(finalists) - 1)) }
	for len(finalists) > 1 && limit < fewest*len(finalists)*rounds() {
		finalists = finalists[:len(finalists)/2]
	}
	type record struct{ points, margin int }
	records, result, total := map[*models.Model]record{}, learn.Result{}, rounds()
	finalists = slices.Clone(finalists)
	for round := range total {
		each := limit / total / len(finalists) &^ 1
		outcomes, err := g.Play(ctx, finalists, g.Deal(chance.Derive(g.settings.Seed, chance.PlayOff), round, each))
		if err != nil {
			return learn.Result{}, err
		}
		for i, model := range finalists {
			for _, game := range slices.Concat(outcomes[i]...) {
				records[model] = record{records[model].points + int(game.Sign), records[model].margin + int(game.Margin)}
			}
		}
		result.Games += each * len(finalists)
		slices.SortStableFunc(finalists, func(a, b *models.Model) int {
			return cmp.Or(records[b].points-records[a].points, records[b].margin-records[a].margin)
		})
		finalists = finalists[:(len(finalists)+1)/2]
	}
	result.Champion = finalists[0]
	return result, nil
}

// Split divides a budget into the games for learning and those for the play-off. Given the games
// that learning would take without a budget, or 0 if it would never end, it returns no more.
func Split(s *learn.Settings, wanted int) (learning, playOff int) {
	if s.Budget > 0 {
		playOff = min(s.PlayOff, s.Budget/10)
		if learning = s.Budget - playOff; wanted == 0 || wanted > learning {
			return learning, playOff
		}
		return wanted, min(playOff, wanted/9)
	}
	return wanted, min(s.PlayOff, wanted/9)
}
