// Package recipes holds ready-made settings for the learners.
//
// A recipe is a TOML file. It changes some of the settings of the recipe that it names as its base,
// or of its learner's default one. A table named after a game changes more for that game alone.
package recipes

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spar/spar/evolve"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/rl"
)

//go:embed */*.toml
var files embed.FS

// Default is the name of the recipe that each learner uses unless told otherwise.
const Default = "default"

// Evolve returns the settings of a recipe for evolving an evaluator of a game.
func Evolve(game *games.Game, name string) (*evolve.Settings, error) {
	s := new(evolve.Settings)
	return s, evolution.fill(s, game, name)
}

// Train returns the settings of a recipe for training an evaluator of a game. A recipe may name the
// champion of another as the agent "recipe:NAME", which [learn.Env.Agents] must then supply.
func Train(game *games.Game, name string) (*rl.Settings, error) {
	s := new(rl.Settings)
	return s, training.fill(s, game, name)
}

// Recipes lists the learner's recipes.
func (l Learner) Recipes() []string {
	if l.folder == "" {
		return []string{Default}
	}
	names, _ := fs.Glob(files, l.folder+"/*.toml")
	for i, file := range names {
		names[i] = strings.TrimSuffix(path.Base(file), ".toml")
	}
	return names
}

func (l Learner) fill(s learn.Learner, game *games.Game, recipe string) error {
	if !slices.Contains(l.Recipes(), recipe) {
		return suggest.Unknown("recipe", recipe, l.Recipes())
	}
	if l.folder != "" {
		if err := apply(s, l.folder, game, recipe, true); err != nil {
			return fmt.Errorf("recipe %s: %w", recipe, err)
		}
	}
	suitOpponents(s.Shared(), game)
	return nil
}

// apply lays a recipe over its base. What a base says of one game is not inherited.
func apply(learner learn.Learner, folder string, game *games.Game, name string, last bool) error {
	general, particular, err := read(folder, name, game)
	if err == nil && name != Default {
		base, _ := general["base"].(string)
		delete(general, "base")
		err = apply(learner, folder, game, cmp.Or(base, Default), false)
	}
	if err == nil {
		err = settings.Of(learner).Apply(general)
	}
	if err == nil && last {
		err = settings.Of(learner).Apply(particular)
	}
	if s := learner.Shared(); err == nil && last && particular == nil && general["budget"] != nil {
		s.Budget = scaled(s.Budget, game)
	}
	return err
}

// read returns what a recipe says of every game, and of one.
func read(folder, name string, game *games.Game) (general, particular settings.Layer, err error) {
	text, err := files.ReadFile(folder + "/" + name + ".toml")
	if err != nil {
		return nil, nil, err
	}
	general, err = settings.Read(bytes.NewReader(text))
	for key := range general {
		if table := general.Take(key); key == game.Name() {
			particular = table
		}
	}
	return general, particular, err
}
