package evolve

import (
	"context"
	"fmt"

	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// maxGenomes is the most on all islands together, since selection takes time in its square.
const maxGenomes = 10_000

// run is the settings, resolved for one game.
type run struct {
	*Settings
	task    *learn.Task
	axes    []axis
	inputs  int
	linked  []int   // the inputs that a founder is linked to
	related [][]int // the sets of inputs that a graft may read
	// evaluate gives its verdict on each genome of a generation.
	evaluate func(context.Context, []*neat.Genome) ([]verdict, error)
}

// Start returns the state before the first generation.
func (s *Settings) Start(_ context.Context, task *learn.Task) (_ learn.State, _ learn.Plan, err error) {
	plan := learn.Plan{Games: s.gamesPerGeneration(), Steps: s.Generations, Unit: "generation"}
	switch {
	case s.Islands*s.Population > maxGenomes:
		return nil, plan, fmt.Errorf("%d islands of %d are past the limit of %d genomes", s.Islands, s.Population, maxGenomes)
	case task.Init != nil && task.Init.Graph == nil:
		return nil, plan, fmt.Errorf("init %q is not an evolved network", task.Env.Locate(s.Init))
	}
	if s.PerOpponent {
		task.ShareEqually()
	}
	r := &run{Settings: s, task: task, inputs: len(task.Inputs.Names(task.Game))}
	r.related, r.evaluate = r.relatedInputs(), r.play
	if r.axes, err = s.axes(task); err != nil {
		return nil, plan, err
	}
	r.linked, err = task.Inputs.Distinct(task.Game)
	return &state{run: r}, plan, err
}

func (s *Settings) gamesPerGeneration() int { return s.Islands * s.selection().candidates() * s.Trials }

// FitBudget lowers the population, and the trials, when the budget is too small for one generation.
func (s *Settings) FitBudget(isGiven func(key string) bool) (note string) {
	const (
		generations = 4 // enough to show that a run works
		fewTrials   = 4 // two openings, from both sides
	)
	if isGiven("population") || s.Budget == 0 || s.LearningGames() >= s.gamesPerGeneration() {
		return ""
	}
	if !isGiven("trials") {
		s.Trials = min(s.Trials, fewTrials)
	}
	affordable := s.Population * s.LearningGames() / (generations * s.gamesPerGeneration())
	s.Population = min(s.Population, max(2, affordable))
	return fmt.Sprintf("The population is lowered to %d with %d trials, to fit the budget.", s.Population, s.Trials)
}

// founders makes random genomes, or else the initial model and its mutants.
func (r *run) founders(seed uint64, count int) (founders []*neat.Genome) {
	if r.task.Init != nil {
		founders = append(founders, neat.FromGraph(r.task.Init.Graph, r.inputs))
	}
	breeder := neat.NewBreeder(r.Variation, founders, seed)
	for len(founders) < count {
		if r.task.Init != nil {
			founders = append(founders, breeder.Child(founders[0], founders[0]))
		} else {
			founders = append(founders, breeder.Founder(r.inputs, r.linked))
		}
	}
	return founders
}

// play judges each genome by its games.
func (r *run) play(ctx context.Context, genomes []*neat.Genome) ([]verdict, error) {
	candidates := r.express(genomes)
	results, err := r.task.Play(ctx, candidates, r.Trials)
	if err != nil {
		return nil, err
	}
	verdicts := make([]verdict, len(genomes))
	for i, model := range candidates {
		if verdicts[i], err = judge(r.axes, model, results[i]); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

func (r *run) express(genomes []*neat.Genome) []*models.Model {
	all := make([]*models.Model, len(genomes))
	for i, genome := range genomes {
		all[i] = r.task.NewModel()
		all[i].Graph = genome.Graph()
	}
	return all
}
