package lamarck

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/evolve"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/learn/selfplay"
	"github.com/spar/spar/models"
)

// batchSize is the positions for each step of Adam: as many as the vector code takes at once.
const batchSize = 32

// gatherExperience has the leader play, and adds its games to the buffer. That keeps the later half of
// all games until it is full, since early targets come from a weak leader.
func (l *state) gatherExperience(ctx context.Context, leader *models.Model) error {
	fresh, err := l.td.Play(ctx, l.task, leader, l.settings.FitGames)
	if err != nil {
		return err
	}
	examples, err := selfplay.Examples(ctx, l.task, fresh)
	if err != nil {
		return err
	}
	l.Memory = append(l.Memory, fresh...)
	l.examples = append(l.examples, examples...)
	kept := min(l.settings.FitBuffer, (l.Generation+2)/2*l.settings.FitGames)
	forgotten := max(0, len(l.Memory)-kept)
	l.Memory, l.examples = l.Memory[forgotten:], l.examples[forgotten:]
	return nil
}

// sample draws positions for some steps from the buffer: a game, and then one of its positions.
func (l *state) sample(steps int, rng learn.Random) []models.Example {
	sample := learn.NewDataset(l.task.Game, l.task.Inputs, steps*batchSize)
	for range steps * batchSize {
		game := l.examples[rng.IntN(len(l.examples))]
		example := sample.Copy(&game[rng.IntN(len(game))])
		if !l.settings.Symmetric {
			example.Symmetry = rng.IntN(len(l.task.Game.Symmetries()))
		}
	}
	return sample.Examples
}

// fit has every candidate take the same steps. Its error is that of the later half, by when a new
// node has had time to be of use. Each position counts before it is learned from.
func (l *state) fit(ctx context.Context, candidates []evolve.Member, rate float64, rng learn.Random) error {
	steps := l.settings.FitSteps
	sample := l.sample(steps, rng)
	early := steps / 2 * batchSize
	err := l.task.Arena.Each(ctx, len(candidates), func(ctx context.Context, _ games.Cursor, i int) (err error) {
		m := &candidates[i]
		model, adam := l.Express(m.Genome), m.Genome.Adam()
		for _, part := range [][]models.Example{sample[:early], sample[early:]} {
			model, m.Error, err = adam.Fit(ctx, l.task.Game, model, part, models.FitOptions{Rate: rate, Batch: batchSize})
			if err != nil {
				return err
			}
		}
		m.Genome = m.Genome.Inheriting(model.Weights(), adam)
		return nil
	})
	if errors.Is(err, models.ErrDiverged) {
		return fmt.Errorf("%w: start a run with a fit-rate below %v", err, l.settings.FitRate)
	}
	return err
}

// anneal returns the survivors after more steps, at a rate that falls to 0 and so settles their weights.
// The run keeps nothing of it, so extending a run gives what a longer one would have.
func (l *state) anneal(ctx context.Context) ([]evolve.Member, error) {
	members := l.Members()
	rng := random.New(l.settings.Seed, random.PlayOff, uint64(l.Generation))
	stages := int(l.settings.FitAnneal * float64(l.Generation))
	errorSums := make([]float64, len(members))
	const judged = 8 // the last stages, whose errors are averaged
	for left := stages; left > 0; left-- {
		if err := l.fit(ctx, members, l.settings.FitRate*float64(left)/float64(stages), rng); err != nil {
			return nil, err
		}
		for i := 0; left <= judged && i < len(members); i++ {
			errorSums[i] += members[i].Error
		}
	}
	axis := l.ErrorAxis()
	for i := 0; stages > 0 && axis >= 0 && i < len(members); i++ {
		members[i].Fitness = slices.Clone(members[i].Fitness)
		members[i].Fitness[axis] = -errorSums[i] / float64(min(stages, judged))
	}
	return members, nil
}
