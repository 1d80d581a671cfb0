package recipes

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/spar/spar/cmaes"
	"github.com/spar/spar/evolve"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/rl"
)

// Learner is a way to learn, under the name of its command.
type Learner struct {
	Name, Summary string
	// Defaults is never changed. Recipes are laid over a copy, and without any it is the default recipe.
	Defaults learn.Learner

	folder   string // of its recipes
	isScaled bool   // the budget of its Defaults is lowered for a dear game, as that of a recipe is
	isPlain  bool
}

// Learners are those of a program.
type Learners []Learner

var (
	evolution = Learner{Name: "evolve", Summary: "evolve an evaluator by NEAT with NSGA-II", Defaults: &evolve.Settings{}, folder: "evolve"}
	training  = Learner{Name: "train", Summary: "train an evaluator by reinforcement learning", Defaults: &rl.Settings{}, folder: "train"}
	strategy  = Learner{Name: "cmaes", Summary: "evolve the weights of a fixed network by CMA-ES", Defaults: cmaes.Defaults(), isScaled: true}
)

// BuiltIn returns the learners that every program has.
func BuiltIn() Learners { return Learners{evolution, training, strategy} }

// Rivals returns the learners that a comparison has unless others are named, and whose defaults set its task.
func Rivals() Learners { return Learners{evolution, training} }

// With returns the learners and one more, which takes the place of any with its name.
func (all Learners) With(l Learner) Learners {
	all = slices.Clone(all)
	if i := slices.Index(all.Names(), l.Name); i >= 0 {
		all[i] = l
		return all
	}
	return append(all, l)
}

// learnerName is fit for a command, for a folder, and to stand before the colon of an entrant.
var learnerName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// Validate returns the first fault in a learner's name, or in how its settings are declared.
func (all Learners) Validate() error {
	for _, l := range all {
		if !learnerName.MatchString(l.Name) {
			return fmt.Errorf("a learner cannot be named %q: use one word of letters and digits, with any hyphens inside it", l.Name)
		}
		if err := settings.Validate(l.Defaults); err != nil {
			return fmt.Errorf("the learner %s: %w", l.Name, err)
		}
	}
	return nil
}

// Names lists the learners.
func (all Learners) Names() (names []string) {
	for _, l := range all {
		names = append(names, l.Name)
	}
	return names
}

// Find returns the learner with a name.
func (all Learners) Find(name string) (Learner, error) {
	i := slices.Index(all.Names(), name)
	if i < 0 {
		return Learner{}, suggest.Unknown("learner", name, all.Names())
	}
	return all[i], nil
}

// Load returns the settings of one of the learner's recipes, for a game.
func (l Learner) Load(game *games.Game, recipe string) (learn.Learner, error) {
	s := settings.Clone(l.Defaults)
	if l.isScaled {
		s.Shared().Budget = scaled(s.Shared().Budget, game)
	}
	return s, l.fill(s, game, recipe)
}
