// Package evolve learns an evaluator by NEAT, with selection by NSGA-II or by species.
package evolve

import (
	"context"

	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// The genomes that enter the play-off. Errors have little noise, so few that are fitted need to.
const (
	finalists       = 16
	fittedFinalists = 2
)

// Run evolves a champion.
func (s *Settings) Run(ctx context.Context, env learn.Env) (learn.Result, error) {
	return learn.Learn(ctx, s, env)
}

// state is all that evolution knows between two generations.
type state struct {
	*run
	last []member // the population as it entered the play-off

	Generation int
	Islands    []*population
	Mean       *neat.Genome       // the running mean of the first island, under averaging
	Memory     []learn.Experience // the buffer of Lamarckian evolution, the oldest game first
	Fame       []*neat.Genome     // the hall of fame, only in a checkpoint of format 1
}

// Step is one generation of NEAT (Stanley and Miikkulainen, 2002), with the selection of that paper
// or NSGA-II (Deb and others, 2002).
func (e *state) Step(ctx context.Context) (learn.Report, error) {
	if err := e.generation(ctx); err != nil {
		return learn.Report{}, err
	}
	return e.report(), nil
}

func (e *state) generation(ctx context.Context) error {
	// Breed: the survivors and their children are the candidates.
	candidates := e.breed()

	// Learn, if evolution is Lamarckian: the leader plays, and all candidates are fitted to its positions.
	if e.isLamarckian() {
		if err := e.gatherExperience(ctx, e.leaderOf(candidates)); err != nil {
			return err
		}
		if err := e.fit(ctx, candidates, e.FitSteps, e.FitRate, e.task.Random); err != nil {
			return err
		}
	}

	// Evaluate each of them, a parent too.
	verdicts, err := e.evaluate(ctx, candidates)
	if err != nil {
		return err
	}
	for i, verdict := range verdicts {
		candidates[i] = candidates[i].after(verdict, e.Lifetime)
	}

	// Select, on each island apart.
	e.Generation++
	e.Islands = e.survivors(candidates)

	if len(e.Islands) > 1 && e.Generation%e.MigrateEvery == 0 {
		migrate(e.Islands, min(e.Migrants, e.Population/2))
	}
	if e.Averaging > 0 {
		e.average()
	}
	return nil
}

// leaderOf returns the leader so far, or in the first generation the first founder.
func (e *state) leaderOf(candidates []member) *neat.Genome {
	if e.Generation == 0 {
		return candidates[0].Genome
	}
	return e.likeliest(e.members(), 1)[0]
}

// Finalists returns the likeliest champions, the leader first.
func (e *state) Finalists(ctx context.Context) (_ []*models.Model, err error) {
	e.last = e.members()
	count := finalists
	if e.isLamarckian() && e.Generation > 0 {
		count = fittedFinalists
		e.last, err = e.anneal(ctx)
	}
	return e.express(e.likeliest(e.last, count)), err
}

// Front returns the members that no other dominates, under NSGA-II. Of those that are equal in every
// objective it has one.
func (e *state) Front(context.Context) (front []learn.Member, err error) {
	if e.Selection == bySpecies {
		return nil, nil
	}
	members := nondominated(e.last)
	for i, model := range e.express(genomes(members)) {
		member := learn.Member{Model: model}
		for n, axis := range e.axes {
			member.Objectives = append(member.Objectives, learn.Metric{Name: axis.name, Value: members[i].Fitness[n]})
		}
		front = append(front, member)
	}
	return front, nil
}
