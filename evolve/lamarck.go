package evolve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// In Lamarckian evolution, gradient descent sets each genome's weights and its children inherit them,
// as in NEAT+Q (Whiteson and Stone, 2006). All genomes learn from the same positions, so their errors
// differ by little but their structure.

// batchSize is the positions for each step of Adam: as many as the vector code takes at once.
const batchSize = 32

func (s *Settings) isLamarckian() bool { return s.FitSteps > 0 }

// SelectsByGamesAlone reports that there are no gradients.
func (s *Settings) SelectsByGamesAlone() bool { return !s.isLamarckian() }

func (r *run) td() learn.TD {
	return learn.TD{
		Depth:   r.FitDepth,
		Explore: r.FitExplore,
		Return:  learn.Return{Discount: r.FitDiscount, Steps: math.MaxInt, Lambda: r.FitLambda},
		Rewards: r.survey.Rewards(1, r.FitMargin),
	}
}

// fittedOutput is tanh for rewards of ±1, and linear for margins, which have no bound.
func (r *run) fittedOutput() models.Activation {
	if r.td().Margin > 0 {
		return models.Linear
	}
	return models.Tanh
}

// gatherExperience has the leader play, and adds its games to the buffer. That keeps the later half of
// all games until it is full, since early targets come from a weak leader.
func (e *state) gatherExperience(ctx context.Context, leader *neat.Genome) error {
	fresh, err := e.task.Experience(ctx, e.express([]*neat.Genome{leader})[0], e.FitGames, e.td())
	if err != nil {
		return err
	}
	examples, err := e.task.Examples(ctx, fresh)
	if err != nil {
		return err
	}
	e.Memory = append(e.Memory, fresh...)
	e.examples = append(e.examples, examples...)
	kept := min(e.FitBuffer, (e.Generation+2)/2*e.FitGames)
	forgotten := max(0, len(e.Memory)-kept)
	e.Memory, e.examples = e.Memory[forgotten:], e.examples[forgotten:]
	return nil
}

// sample draws positions for some steps from the buffer: a game, and then one of its positions.
func (r *run) sample(steps int, rng learn.Random) []models.Example {
	sample := learn.NewDataset(r.task.Game, r.task.Inputs, steps*batchSize)
	for range steps * batchSize {
		game := r.examples[rng.IntN(len(r.examples))]
		example := sample.Copy(&game[rng.IntN(len(game))])
		if !r.Symmetric {
			example.Symmetry = rng.IntN(len(r.task.Game.Symmetries()))
		}
	}
	return sample.Examples
}

// fit has every candidate take the same steps. Its error is that of the later half, by when a new
// node has had time to be of use. Each position counts before it is learned from.
func (r *run) fit(ctx context.Context, candidates []member, steps int, rate float64, rng learn.Random) error {
	sample := r.sample(steps, rng)
	early := steps / 2 * batchSize
	err := r.task.Arena.Each(ctx, len(candidates), func(ctx context.Context, _ games.Cursor, i int) (err error) {
		m := &candidates[i]
		model, adam := r.task.NewModel(), m.Genome.Adam()
		model.Graph = m.Genome.Graph()
		for _, part := range [][]models.Example{sample[:early], sample[early:]} {
			model, m.Error, err = adam.Fit(ctx, r.task.Game, model, part, models.FitOptions{Rate: rate, Batch: batchSize})
			if err != nil {
				return err
			}
		}
		m.Genome = m.Genome.Inheriting(model.Weights(), adam)
		return nil
	})
	if errors.Is(err, models.ErrDiverged) {
		return fmt.Errorf("%w: start a run with a fit-rate below %v", err, r.FitRate)
	}
	return err
}

// anneal returns the survivors after more steps, at a rate that falls to 0 and so settles their weights.
// The run keeps nothing of it, so extending a run gives what a longer one would have.
func (e *state) anneal(ctx context.Context) ([]member, error) {
	members := slices.Clone(e.members())
	rng := random.New(e.Seed, random.PlayOff, uint64(e.Generation))
	stages := int(e.FitAnneal * float64(e.Generation))
	errorSums := make([]float64, len(members))
	const judged = 8 // the last stages, whose errors are averaged
	for left := stages; left > 0; left-- {
		if err := e.fit(ctx, members, e.FitSteps, e.FitRate*float64(left)/float64(stages), rng); err != nil {
			return nil, err
		}
		for i := 0; left <= judged && i < len(members); i++ {
			errorSums[i] += members[i].Error
		}
	}
	axis := slices.IndexFunc(e.axes, func(a axis) bool { return a.name == fitError })
	for i := 0; stages > 0 && axis >= 0 && i < len(members); i++ {
		members[i].Fitness = slices.Clone(members[i].Fitness)
		members[i].Fitness[axis] = -errorSums[i] / float64(min(stages, judged))
	}
	return members, nil
}
