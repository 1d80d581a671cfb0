package evolve

import (
	"context"
	"errors"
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
	task       *learn.Task
	axes       []axis
	inputs     int
	linked     []int   // the inputs that a founder is linked to
	related    [][]int // the sets of inputs that a graft may read
	neighbours [][]int // of each cell
	window     models.Window
	survey     learn.Survey
	examples   [][]models.Example // of each game in the state's Memory
	// evaluate gives its verdict on each candidate of a generation.
	evaluate func(context.Context, []member) ([]verdict, error)
}

// Start returns the state before the first generation.
func (s *Settings) Start(_ context.Context, task *learn.Task) (_ learn.State, _ learn.Plan, err error) {
	plan := learn.Plan{Games: s.gamesPerGeneration(), Steps: s.Generations, Unit: "generation", Incumbent: s.Incumbent}
	switch {
	case s.Islands*s.Population > maxGenomes:
		return nil, plan, fmt.Errorf("%d islands of %d are past the limit of %d genomes", s.Islands, s.Population, maxGenomes)
	case s.isLamarckian() && min(s.FitRate, float64(s.FitGames), float64(s.FitBuffer), float64(s.FitDepth), s.FitDiscount) == 0:
		return nil, plan, errors.New("fit-steps needs fit-rate, fit-games, fit-buffer, fit-depth and fit-discount: begin with --recipe lamarck")
	case !s.isLamarckian() && s.Trials == 0:
		return nil, plan, errors.New("with no games and no gradients nothing is learned: set trials or fit-steps")
	case task.Inputs.Board == models.Sliding && s.AddLink+s.AddNode > 0:
		return nil, plan, errors.New("a sliding node reads only its window, so encoding=sliding needs add-link=0 and add-node=0")
	case task.Init != nil && task.Init.Graph == nil:
		return nil, plan, fmt.Errorf("init %q is not an evolved network", task.Env.Locate(s.Init))
	}
	if s.PerOpponent {
		task.ShareEqually()
	}
	r := &run{Settings: s, task: task, inputs: len(task.Inputs.Names(task.Game))}
	if s.isLamarckian() || s.GraftPhase {
		r.survey = learn.NewSurvey(task.Game)
	}
	r.neighbours, r.window = task.Game.Board().Neighbours(), task.Inputs.Window(task.Game)
	r.related, r.evaluate = r.relatedInputs(), r.play
	if r.axes, err = s.axes(task); err != nil {
		return nil, plan, err
	}
	r.linked, err = task.Inputs.Distinct(task.Game)
	return &state{run: r}, plan, err
}

func (s *Settings) gamesPerGeneration() int {
	games := s.Islands * s.selection().candidates() * s.Trials
	if s.isLamarckian() {
		games += s.FitGames
	}
	return games
}

// FitBudget lowers the population, and the trials, when the budget is too small for one generation.
func (s *Settings) FitBudget(isGiven func(key string) bool) (note string) {
	const generations = 4 // enough to show that a run works
	if s.Trials > 0 {
		return s.FitGeneration(&s.Population, &s.Trials, 2, s.gamesPerGeneration, isGiven)
	}
	if s.Budget == 0 || s.LearningGames() >= s.FitGames || isGiven("fit-games") {
		return ""
	}
	s.FitGames = max(1, s.LearningGames()/generations)
	return fmt.Sprintf("A generation is lowered to %d games, to fit the budget.", s.FitGames)
}

// founders makes random genomes, or else the initial model and its mutants.
func (r *run) founders(seed uint64, count int) (founders []*neat.Genome) {
	if r.task.Init != nil {
		founders = append(founders, neat.FromGraph(r.task.Init.Graph, r.inputs))
	}
	breeder := r.newBreeder(founders, seed)
	if r.task.Init != nil {
		breeder.Related = nil // the first mutants differ from it in their weights, and grafts come later
	}
	for len(founders) < count {
		if r.task.Init != nil {
			founders = append(founders, breeder.Child(founders[0], founders[0]))
		} else {
			founders = append(founders, breeder.Founder(r.inputs, r.linked))
		}
	}
	for i := 0; r.isLamarckian() && i < len(founders); i++ {
		founders[i] = breeder.ForFitting(founders[i], r.fittedOutput())
	}
	return founders
}

func (r *run) newBreeder(living []*neat.Genome, seed uint64) *neat.Breeder {
	breeder := neat.NewBreeder(r.Variation, living, seed)
	breeder.Related, breeder.Beside = r.related, r.beside
	return breeder
}

// play judges each candidate, by its games if it has trials.
func (r *run) play(ctx context.Context, candidates []member) (verdicts []verdict, err error) {
	expressed := r.express(genomes(candidates))
	results := make([]learn.Results, len(candidates))
	if r.Trials > 0 {
		if results, err = r.task.Play(ctx, expressed, r.Trials); err != nil {
			return nil, err
		}
	}
	verdicts = make([]verdict, len(candidates))
	for i, model := range expressed {
		if verdicts[i], err = judge(r.axes, model, candidates[i].Error, results[i]); err != nil {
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
