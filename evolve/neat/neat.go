// Package neat evolves a network's structure and weights from the results of its games. It is NEAT (Stanley and
// Miikkulainen, 2002), with the selection of that paper or with NSGA-II (Deb and others, 2002).
//
// With a substrate it is HyperNEAT (Gauci and Stanley, 2010): a genome is a CPPN, which paints the network that plays.
//
// Its mutations and crossover are in package genome, and its two kinds of selection in package evolve.
package neat

import (
	"context"
	"errors"
	"fmt"

	"github.com/spar/spar/evolve"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Settings say how to evolve. They are a [learn.Learner], and package recipes gives good ones.
type Settings struct {
	evolve.Settings

	Substrate string `toml:"substrate" oneof:"none direct layered" comment:"Unless it is none, a genome is a CPPN that paints a network: direct from cells to output, or layered with a hidden node over each cell."`
}

const noSubstrate = "none"

// Adopt makes the settings describe a model, so that a run can start from it.
func (s *Settings) Adopt(m *models.Model) {
	s.Settings.Adopt(m)
	if m.CPPN != nil {
		s.Substrate, s.Graft, s.Extend = m.CPPN.Substrate, 0, 0
	}
}

// SelectsByGamesAlone reports that there are no gradients.
func (*Settings) SelectsByGamesAlone() bool { return true }

// FitBudget lowers the population, and the trials, when the budget is too small for one generation.
func (s *Settings) FitBudget(isGiven func(key string) bool) (note string) {
	return s.FitTrials(0, isGiven)
}

// Start returns the state before the first generation.
func (s *Settings) Start(_ context.Context, task *learn.Task) (learn.State, learn.Plan, error) {
	if s.Trials == 0 {
		return nil, learn.Plan{}, errors.New("neat learns from games alone, so it needs trials>0")
	}
	population, err := evolve.NewPopulation(&s.Settings, task, false)
	if err != nil || s.Substrate == noSubstrate {
		return &state{population}, s.Plan(0), err
	}
	switch {
	case task.Inputs.Board != models.Planes || len(task.Inputs.Features) > 0:
		err = errors.New("a CPPN paints only the board's planes: a substrate needs a game with a board, inputs=board and encoding=planes")
	case s.Graft > 0 || s.InitialGrafts > 0 || s.Extend > 0:
		err = errors.New("a CPPN has no cells to graft on: a substrate needs graft=0, initial-grafts=0 and extend=0, as in --recipe hyperneat")
	case task.Init != nil && task.Init.CPPN == nil:
		err = fmt.Errorf("init %q has no CPPN: it needs substrate=none", task.Env.Locate(s.Init))
	default:
		population.PaintOn(s.Substrate)
	}
	return &state{population}, s.Plan(0), err
}

type state struct{ evolve.Population }

// Step is one generation.
func (s *state) Step(ctx context.Context) (learn.Report, error) {
	// The candidates are the survivors and their children, by crossover and mutation.
	candidates, _ := s.Breed()

	// Each plays, a parent too, since the luck of its earlier games would otherwise keep it alive.
	if err := s.EvaluateByIslands(ctx, candidates); err != nil {
		return learn.Report{}, err
	}

	// The fittest survive, on Pareto fronts or within species.
	s.Select(candidates)
	return s.Report(), nil
}

// DoPart runs an island for another machine.
func (s *state) DoPart(ctx context.Context, part []byte) ([]byte, error) {
	return learn.Answer(ctx, part, s.RunIsland)
}

// Finalists returns the likeliest champions, the leader first.
func (s *state) Finalists(context.Context) ([]*models.Model, error) {
	const finalists = 16 // four rounds of halving
	return s.Likeliest(s.Members(), finalists), nil
}

// Front returns the last generation's Pareto front.
func (s *state) Front(context.Context) ([]learn.Member, error) { return s.FrontOf(s.Members()), nil }

// Ancestry returns the line that led to the champion.
func (s *state) Ancestry(champion *models.Model) []learn.Ancestor {
	return s.AncestryOf(champion, s.Members())
}
