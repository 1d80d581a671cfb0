// Package recipes holds ready-made settings for the learners.
//
// A recipe is a TOML file. It changes some of the settings of the recipe that it names as its base, or of its
// learner's default one, and may name another algorithm. A table named after a game changes more for that game alone.
// A game with no such table gets the one for what it declares: ["any board"] or ["any counts"]. If it has
// many moves, ["many moves"] amends the first. A table may name another recipe to use "instead".
package recipes

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/learn"
)

// Default is the name of the recipe that each learner uses unless told otherwise.
const Default = "default"

// Settings are those of a recipe, for one game.
type Settings struct {
	*learn.Settings               // those that every algorithm has
	Algorithm       learn.Learner // all of them, in the algorithm's own struct
}

// Run learns a champion.
func (s *Settings) Run(ctx context.Context, env learn.Env) (learn.Result, error) {
	if sequel := SequelOf(s.Algorithm); sequel != nil {
		return sequel.run(ctx, env)
	}
	return learn.Learn(ctx, s.Algorithm, env)
}

// Evolve returns the settings of a recipe for evolving an evaluator of a game.
func Evolve(game *games.Game, name string) (*Settings, error) { return evolution.Load(game, name) }

// Train returns the settings of a recipe for training an evaluator of a game.
func Train(game *games.Game, name string) (*Settings, error) { return training.Load(game, name) }

// For returns a recipe as the settings of one algorithm, such as *neat.Settings.
func For[S learn.Learner](game *games.Game, name string) (S, error) {
	return Among[S](BuiltIn(), game, name)
}

// Among is For with other learners than the built-in ones.
func Among[S learn.Learner](learners Learners, game *games.Game, name string) (s S, err error) {
	for _, l := range learners {
		for _, a := range l.Algorithms {
			if _, isIt := a.Defaults.(S); !isIt {
				continue
			}
			recipe, err := l.Recipe(game, name)
			if err != nil {
				return s, err
			}
			learner, err := recipe.Settings(a.Name)
			s, _ = learner.(S)
			return s, err
		}
	}
	return s, fmt.Errorf("no learner has an algorithm with the settings %T", s)
}

// Load returns the settings of one of the learner's recipes, for a game.
func (l Learner) Load(game *games.Game, name string) (*Settings, error) {
	recipe, err := l.Recipe(game, name)
	if err != nil {
		return nil, err
	}
	learner, err := recipe.Settings(recipe.Algorithm)
	if err != nil {
		return nil, err
	}
	return &Settings{Settings: learner.Shared(), Algorithm: learner}, nil
}

// Recipes lists the learner's recipes.
func (l Learner) Recipes() []string {
	names := []string{Default}
	for _, folder := range l.folders {
		found, _ := fs.Glob(folder, "*.toml")
		for _, file := range found {
			names = append(names, strings.TrimSuffix(file, ".toml"))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
