package learn

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/settings"
)

// playOffShare is the part of a run that is set aside for its play-off, at most: one in ten games.
const playOffShare = 10

// untilTimeIsUp stands for the steps of a run that only a Time ends.
const untilTimeIsUp = math.MaxInt32

// LearningGames returns the games of the budget that are not set aside for the play-off.
func (s *Settings) LearningGames() int { return s.Budget - min(s.PlayOff, s.Budget/playOffShare) }

func (p Plan) unit() string { return cmp.Or(p.Unit, "step") }

// lengthSettings returns the settings with no play-off if there will be nothing to choose among.
func (r *Run) lengthSettings() Settings {
	s := *r.Task.settings
	if !r.Task.hasPlayOff {
		s.PlayOff = 0
	}
	return s
}

// divideBudget decides how many steps the run takes, and how many games its play-off has.
func (r *Run) divideBudget(learner Learner) error {
	s := r.lengthSettings()
	if r.Task.plan.Divisible && s.Budget > 0 {
		r.Task.plan.Games = min(r.Task.plan.Games, s.LearningGames())
	}
	plan := r.Task.plan
	switch {
	case plan.Games < 1 && plan.Pretraining < 1:
		return fmt.Errorf("a %s must play at least one game", plan.unit())
	case plan.Games < 1 && s.Time > 0:
		return fmt.Errorf("time has no effect here: it needs %ss that play games", plan.unit())
	case plan.Games < 1:
		if r.Task.Init != nil { // the only games are to beat that
			r.playOffGames = min(s.PlayOff, cmp.Or(s.Budget, s.PlayOff))
		}
		return nil
	case plan.Games > arena.MaxGames:
		return fmt.Errorf("a %s of %d games is past the limit of %d: make it smaller", plan.unit(), plan.Games, arena.MaxGames)
	case s.Budget == 0 && plan.Steps == 0 && s.Time > 0:
		r.Task.steps = untilTimeIsUp
		return nil
	case s.Budget == 0 && plan.Steps == 0:
		return fmt.Errorf("the run would never end: set %s", strings.Join(slices.Sorted(maps.Keys(settings.Of(learner).Lengths())), " or "))
	}
	r.Task.steps, r.playOffGames = s.split(plan)
	if r.Task.steps == 0 {
		return fmt.Errorf("a budget of %d is too small for the play-off and one %s of %d games: raise it, or make a %[2]s smaller",
			s.Budget, plan.unit(), plan.Games)
	}
	return nil
}

// split takes the steps that a plan wants, if the budget allows. When the budget ends the run, the
// play-off has all that whole steps leave of it, so that runs with equal budgets play equally many games.
func (s *Settings) split(plan Plan) (steps, playOff int) {
	affordable := s.LearningGames() / plan.Games
	switch {
	case s.Budget == 0 || 0 < plan.Steps && plan.Steps <= affordable:
		playOff = min(s.PlayOff, plan.Steps*plan.Games/(playOffShare-1))
		if s.Budget > 0 {
			playOff = min(playOff, s.Budget-s.LearningGames())
		}
		return plan.Steps, playOff
	case s.PlayOff == 0:
		return affordable, 0
	}
	return affordable, s.Budget - affordable*plan.Games
}

// StepGames returns the games of each step: those of the [Plan], or fewer if that is Divisible and the budget is small.
func (t *Task) StepGames() int { return t.plan.Games }

// hasCutStep reports whether the run's only step so far was cut to fit another budget than it has now.
func (r *Run) hasCutStep() bool {
	t := r.Task
	return t.plan.Divisible && t.Round() == 1 && t.Games != t.plan.Games
}

// FewTrials are two openings, from both sides.
const FewTrials = 4

// FitGeneration lowers a population and its trials, as far as fewest and fewTrials, if the budget is too small for one generation of some games.
// It is for a [BudgetFitter], and returns its note.
func (s *Settings) FitGeneration(population, trials *int, fewest, fewTrials int, games func() int, isGiven func(key string) bool) (note string) {
	const generations = 4 // enough to show that a run works
	if s.Budget == 0 || s.LearningGames() >= games() || isGiven("population") {
		return ""
	}
	if !isGiven("trials") {
		*trials = min(*trials, fewTrials)
	}
	affordable := *population * s.LearningGames() / (generations * games())
	*population = min(*population, max(fewest, affordable))
	return fmt.Sprintf("The population is lowered to %d with %d trials, to fit the budget.", *population, *trials)
}
