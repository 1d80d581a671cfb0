// Package lamarck evolves a network's structure, while gradient descent sets its weights and children inherit
// them, as in NEAT+Q (Whiteson and Stone, 2006). All genomes learn from the same positions, so their errors
// differ by little but their structure.
package lamarck

import (
	"cmp"
	"context"
	"errors"

	"github.com/spar/spar/evolve"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/learn/selfplay"
	"github.com/spar/spar/models"
)

// state is all that a run knows between two generations.
type state struct {
	evolve.Population
	Memory []selfplay.Game // the leaders' games, the oldest first

	settings *Settings
	task     *learn.Task
	td       selfplay.TD
	examples [][]models.Example // of each game in Memory
	annealed []evolve.Member    // the population as it entered the play-off
}

// Step is one generation.
func (l *state) Step(ctx context.Context) (learn.Report, error) {
	// The candidates are the survivors and their children, which inherit what their parents have learned.
	candidates, breeders := l.Breed()
	for i, candidate := range candidates {
		candidates[i].Genome = breeders[i].ForFitting(candidate.Genome, l.output())
	}

	// The leader plays, and all candidates are fitted to its positions.
	leader := l.Express(candidates[0].Genome)
	if l.Generation > 0 {
		leader = l.Likeliest(l.Members(), 1)[0]
	}
	if err := l.gatherExperience(ctx, leader); err != nil {
		return learn.Report{}, err
	}
	if err := l.fit(ctx, candidates, l.settings.FitRate, l.task.Random); err != nil {
		return learn.Report{}, err
	}

	// The fittest survive, which usually are the most accurate for their size.
	if err := l.Evaluate(ctx, candidates); err != nil {
		return learn.Report{}, err
	}
	l.Select(candidates)
	return l.Report(), nil
}

// output is tanh for rewards of ±1, and linear for margins, which have no bound.
func (l *state) output() models.Activation {
	if l.td.Margin > 0 {
		return models.Linear
	}
	return models.Tanh
}

// Finalists returns the likeliest champions once their weights have settled, the leader first.
func (l *state) Finalists(ctx context.Context) (_ []*models.Model, err error) {
	const finalists = 2 // errors have little noise, so few need to play
	l.annealed, err = l.anneal(ctx)
	return l.Likeliest(l.annealed, finalists), err
}

// Front returns the Pareto front of the members whose weights have settled.
func (l *state) Front(context.Context) ([]learn.Member, error) { return l.FrontOf(l.annealed), nil }

// Ancestry returns the line that led to the champion.
func (l *state) Ancestry(champion *models.Model) []learn.Ancestor {
	return l.AncestryOf(champion, l.annealed)
}

// Restored checks a state that has been read from a checkpoint.
func (l *state) Restored() (err error) {
	if len(l.Memory) == 0 {
		return errors.New("it has no games to learn from")
	}
	l.examples, err = selfplay.Examples(context.Background(), l.task, l.Memory)
	return cmp.Or(err, l.Population.Restored())
}
