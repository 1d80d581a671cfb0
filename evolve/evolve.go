// Package evolve learns an evaluator by NEAT, with selection by NSGA-II or by species.
package evolve

import (
	"context"
	"errors"
	"fmt"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/gym"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

const (
	finalists  = 16
	maxGenomes = 10_000 // on all islands
)

// Run evolves a champion.
func (s *Settings) Run(ctx context.Context, env learn.Env) (learn.Result, error) {
	r, err := s.prepare(env)
	if err != nil {
		return learn.Result{}, err
	}
	p, w := r.start, world{r.found, func(before *archipelago, genomes []*neat.Genome) ([]verdict, error) {
		r.gym.Hall = r.express(before.Fame)
		return r.try(ctx, before.Generation, genomes)
	}, r.related()}
	for p.Generation < r.generations {
		var tally arena.Tally
		if p, tally, err = s.advance(p, w); err != nil {
			return learn.Result{}, err
		}
		if env.Report != nil {
			if err := env.Report(r.progress(p, tally)); err != nil {
				return learn.Result{}, err
			}
		}
	}
	r.gym.Hall = r.express(p.Fame)
	result, err := r.gym.PlayOff(ctx, r.express(p.finalists(finalists)), r.playOff)
	result.Games += p.Games
	return result, err
}

// Check finds what would stop a run, without doing its work.
func (s *Settings) Check(env learn.Env) error {
	_, err := s.prepare(env)
	return err
}

// run is the settings, resolved for one game.
type run struct {
	*Settings
	gym                  *gym.Gym
	axes                 []axis
	inputs               int
	linked               []int // the inputs that a founder is linked to
	generations, playOff int
	start                *archipelago
}

func (s *Settings) prepare(env learn.Env) (r *run, err error) {
	if err := settings.Of(s).Check(); err != nil {
		return nil, err
	}
	r = &run{Settings: s}
	if r.gym, err = gym.New(&s.Settings, env); err != nil {
		return nil, err
	}
	if s.PerOpponent {
		r.gym.ShareEqually()
	}
	if r.gym.Init != nil && r.gym.Init.Graph == nil {
		return nil, fmt.Errorf("init %q is not an evolved network", s.Init)
	}
	if r.axes, err = s.axes(r.gym.Opponents); err != nil {
		return nil, err
	}
	r.inputs = len(r.gym.Inputs.Names(r.gym.Game))
	if r.linked, err = r.gym.Inputs.Distinct(r.gym.Game); err != nil {
		return nil, err
	}
	if err := r.plan(); err != nil {
		return nil, err
	}
	return r, r.restore(env.Resume)
}

func (s *Settings) gamesPerGeneration() int { return s.Islands * s.selection().crowd() * s.Trials }

// FitBudget lowers the population, and if it may the trials, when the budget is too small for one
// generation. It reports whether it has.
func (s *Settings) FitBudget(lowerTrials bool) bool {
	const generations, fewTrials = 4, 4
	learning := gym.ForLearning(&s.Settings)
	if s.Budget == 0 || learning >= s.gamesPerGeneration() {
		return false
	}
	if lowerTrials {
		s.Trials = min(s.Trials, fewTrials)
	}
	s.Population = min(s.Population, max(2, s.Population*learning/(generations*s.gamesPerGeneration())))
	return true
}

func (r *run) plan() error {
	each := r.gamesPerGeneration()
	r.generations, r.playOff = gym.Split(r.Shared(), r.Generations, each)
	switch {
	case r.Islands*r.Population > maxGenomes:
		return fmt.Errorf("%d islands of %d are past the limit of %d genomes", r.Islands, r.Population, maxGenomes)
	case each > arena.MaxGames:
		return fmt.Errorf("a generation of %d games is past the limit of %d: lower population or trials", each, arena.MaxGames)
	case r.Budget == 0 && r.Generations == 0:
		return errors.New("the run would never end: set generations or budget")
	case r.generations == 0:
		return fmt.Errorf("a budget of %d is too small for the play-off and one generation of %d games: raise it, or lower population or trials", r.Budget, each)
	}
	return nil
}

// found makes random genomes, or else the initial model and its mutants.
func (r *run) found(seed uint64, count int) []*neat.Genome {
	var founders []*neat.Genome
	if r.gym.Init != nil {
		founders = append(founders, neat.FromGraph(r.gym.Init.Graph, r.inputs))
	}
	for breeder := neat.NewBreeder(r.Variation, founders, seed); len(founders) < count; {
		if r.gym.Init != nil {
			founders = append(founders, breeder.Child(founders[0], founders[0]))
		} else {
			founders = append(founders, breeder.Founder(r.inputs, r.linked))
		}
	}
	return founders
}

func (r *run) try(ctx context.Context, generation int, genomes []*neat.Genome) ([]verdict, error) {
	candidates := r.express(genomes)
	outcomes, err := r.gym.Play(ctx, candidates, r.gym.Deal(random.Derive(r.Seed, random.Training), generation, r.Trials))
	if err != nil {
		return nil, err
	}
	verdicts := make([]verdict, len(genomes))
	for i, model := range candidates {
		if verdicts[i], err = judge(r.axes, model, outcomes[i]); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

func (r *run) express(genomes []*neat.Genome) []*models.Model {
	all := make([]*models.Model, len(genomes))
	for i, genome := range genomes {
		all[i] = r.gym.NewModel()
		all[i].Graph = genome.Graph()
	}
	return all
}
