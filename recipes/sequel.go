package recipes

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"unicode"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/evolve/shapes"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/cputime"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/rl/td"
)

// Sequel divides a run into two stages of different algorithms: the search for shapes, and then their training.
type Sequel struct{ settings *shapes.Settings }

// SequelOf returns how a run with some settings is divided, or nil if it is not.
func SequelOf(learner learn.Learner) *Sequel {
	if s, is := learner.(*shapes.Settings); is && s.Then != "" {
		return &Sequel{s}
	}
	return nil
}

// FirstStage returns the settings with which a run begins. Before a sequel they have only their share of the run's
// length, and leave the play-off to it.
func FirstStage(learner learn.Learner) learn.Learner {
	sequel := SequelOf(learner)
	if sequel == nil {
		return learner
	}
	s := settings.Clone(sequel.settings)
	s.PlayOff = 0
	if s.Generations > 0 {
		s.Time = 0
		return s
	}
	s.Time *= s.TimeShare
	if s.Budget > 0 {
		s.Budget = max(int(float64(s.Budget)*s.BudgetShare), 1)
	}
	return s
}

// Learner returns the learner of the second stage, and the name of its recipe.
func (s *Sequel) Learner() (Learner, string) {
	return training, append(s.words(), "")[0]
}

// words returns the second stage's recipe, and then each of its KEY=VALUE.
func (s *Sequel) words() []string {
	return strings.FieldsFunc(s.settings.Then, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// Check refuses lengths that leave either stage too few games.
func (s *Sequel) Check() error {
	run := s.settings
	if games := run.Generations * run.FitGames; run.Budget > 0 && games >= run.Budget {
		return fmt.Errorf("%d generations play %d games, which leaves the second stage none of the budget: raise that", run.Generations, games)
	}
	if share := int(float64(run.Budget) * run.BudgetShare); run.Generations == 0 && run.Budget > 0 && max(share, 1) < run.FitGames {
		return fmt.Errorf("budget-share leaves the search %d games, and a generation plays %d: raise the budget, or lower fit-games", share, run.FitGames)
	}
	return nil
}

// Layers returns the settings of the second stage, given the games and the CPU seconds that the first has taken,
// and the agent that has its shapes. The stage has the run's own task, and the rest of its length.
func (s *Sequel) Layers(games int, seconds float64, agent string) (task, own settings.Layer) {
	const shortest = 1e-3 // seconds, since 0 would set no limit
	run := s.settings
	task = settings.Of(&run.Settings).Layer()
	delete(task, "init")
	task[AlgorithmKey], task["shapes"] = "td", agent
	switch {
	case run.Budget > 0:
		task["budget"] = max(run.Budget-games, 1)
	case run.Time == 0:
		task["budget"] = max(int(float64(games)*(1-run.BudgetShare)/run.BudgetShare), 1)
	}
	if run.Time > 0 {
		task["time"] = max(run.Time-seconds, shortest)
	}
	own = settings.Layer{}
	for _, pair := range s.words()[min(len(s.words()), 1):] {
		key, value, _ := strings.Cut(pair, "=")
		own[key] = settings.Typed(value)
	}
	return task, own
}

// run takes both stages to their end, in memory. The result has the second's champion, and the first's front.
func (s *Sequel) run(ctx context.Context, env learn.Env) (learn.Result, error) {
	const name = "the evolved shapes"
	if env.Resume != nil {
		return learn.Result{}, errors.New("a run of two stages can be resumed only from its folder")
	}
	if err := s.Check(); err != nil {
		return learn.Result{}, err
	}
	began := cputime.Seconds()
	first, err := learn.Learn(ctx, FirstStage(s.settings), env)
	if err != nil {
		return first, err
	}
	catalog := agents.Catalog{name: func(*games.Game) (agents.Agent, error) {
		evaluator, err := first.Champion.Compile(env.Game)
		return agents.Agent{Evaluator: evaluator, Model: first.Champion}, err
	}}
	maps.Copy(catalog, env.Agents)
	env.Agents = catalog
	kind, recipe := s.Learner()
	second, err := For[*td.Settings](env.Game, recipe)
	if err != nil {
		return first, err
	}
	task, own := s.Layers(first.Games, cputime.Seconds()-began, name)
	if err := errors.Join(kind.Apply(second, task), kind.Apply(second, own)); err != nil {
		return first, err
	}
	result, err := learn.Learn(ctx, second, env)
	result.Games, result.Front = result.Games+first.Games, first.Front
	return result, err
}
