package recipes

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"github.com/spar/spar/evolve/cmaes"
	"github.com/spar/spar/evolve/lamarck"
	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/evolve/shapes"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/rl/dqn"
	"github.com/spar/spar/rl/td"
)

// Learner is a family of algorithms, under the name of its command.
type Learner struct {
	Name, Summary string
	Algorithms    []Algorithm

	folders []fs.FS // of its recipes. A program's own learner has none, and its Defaults are its one recipe.
}

// Algorithm is one way to learn.
type Algorithm struct {
	Name, Summary string
	Defaults      learn.Learner // which is never changed: a recipe is laid over a copy
}

// Learners are those of a program.
type Learners []Learner

//go:embed */*.toml
var files embed.FS

func builtIn(name, summary string, algorithms ...Algorithm) Learner {
	folder, _ := fs.Sub(files, name) // the name is valid
	return Learner{Name: name, Summary: summary}.With(folder, algorithms...)
}

var (
	evolution = builtIn("evolve", "evolve an evaluator, by default with NEAT and NSGA-II",
		Algorithm{"neat", "evolves a network by the results of its games (Stanley and Miikkulainen, 2002)", new(neat.Settings)},
		Algorithm{"lamarck", "evolves a network's structure, and fits its weights (Whiteson and Stone, 2006)", new(lamarck.Settings)},
		Algorithm{"shapes", "evolves the cells that a pattern network reads, which td then trains", new(shapes.Settings)},
	)
	training = builtIn("train", "train an evaluator by reinforcement learning",
		Algorithm{"dqn", "is deep Q-learning, with replay and a target network (Mnih and others, 2015)", new(dqn.Settings)},
		Algorithm{"td", "fits a pattern network by TD(λ) in self-play (Sutton, 1988)", new(td.Settings)},
	)
	strategy = builtIn("cmaes", "evolve the weights of a fixed network by CMA-ES",
		Algorithm{"cmaes", "adapts a normal distribution over a fixed network's weights (Hansen, 2016)", new(cmaes.Settings)},
	)
)

// BuiltIn returns the learners that every program has.
func BuiltIn() Learners { return Learners{evolution, training, strategy} }

// Rivals returns the learners that a comparison has unless others are named, and whose defaults set its task.
func Rivals() Learners { return Learners{evolution, training} }

// Own returns a program's own learner, which is one algorithm.
func Own(name, summary string, defaults learn.Learner) Learner {
	return Learner{Name: name, Summary: summary, Algorithms: []Algorithm{{name, summary, defaults}}}
}

// With returns the learner with a folder of more recipes, and more algorithms.
func (l Learner) With(recipes fs.FS, algorithms ...Algorithm) Learner {
	l.folders = append(slices.Clip(l.folders), recipes)
	l.Algorithms = slices.Concat(l.Algorithms, algorithms)
	return l
}

// Algorithm returns the learner's algorithm with a name.
func (l Learner) Algorithm(name string) (Algorithm, error) {
	var known []string
	for _, a := range l.Algorithms {
		if a.Name == name {
			return a, nil
		}
		known = append(known, a.Name)
	}
	return Algorithm{}, suggest.Unknown("algorithm", name, known)
}

// Settings lists the settings of all the learner's algorithms, each key once.
func (l Learner) Settings() (all []settings.Setting) {
	if l.NamesAlgorithm() {
		all = append(all, settings.Setting{Key: AlgorithmKey})
	}
	for _, a := range l.Algorithms {
		for _, s := range settings.Of(a.Defaults).List() {
			if !slices.ContainsFunc(all, func(known settings.Setting) bool { return known.Key == s.Key }) {
				all = append(all, s)
			}
		}
	}
	return all
}

// Keys lists the keys of those.
func (l Learner) Keys() (keys []string) {
	for _, s := range l.Settings() {
		keys = append(keys, s.Key)
	}
	return keys
}

// Having names the learner's algorithms that have a setting.
func (l Learner) Having(key string) (names []string) {
	for _, a := range l.Algorithms {
		if settings.Of(a.Defaults).Has(key) {
			names = append(names, a.Name)
		}
	}
	return names
}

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
		for _, a := range l.Algorithms {
			if err := settings.Validate(a.Defaults); err != nil {
				return fmt.Errorf("the learner %s: %w", l.Name, err)
			}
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
