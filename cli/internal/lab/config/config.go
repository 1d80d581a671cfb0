// Package config resolves the settings of a run, from a recipe, config files and flags, or from its folder.
package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/migrate"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/recipes"
)

// FileName is that of a run's settings, in its folder.
const FileName = "config.toml"

// Run is all the settings of a run. They are resolved once, and nothing changes them.
type Run struct {
	Kind              recipes.Learner
	Recipe, Algorithm string
	// Settings names each file by its copy in the run's folder.
	Settings learn.Learner
	// Note says what was chosen for the game and what was lowered to fit the budget, if anything was.
	Note string

	located   learn.Learner     // the same settings, with each file named where it is now
	originals map[string]string // of each copy that a new folder needs
}

// Resolve lays settings over a recipe, each source over the one before. They are the user's own, so
// the engines that they name join the catalog.
func Resolve(ctx context.Context, kind recipes.Learner, name string, env learn.Env, sources ...Source) (*Run, error) {
	recipe, err := kind.Recipe(env.Game, name)
	if err != nil {
		return nil, err
	}
	c := &Run{Kind: kind, Recipe: name, Algorithm: recipe.Algorithm}

	// What an initial model is wins over the recipe, but not over the user.
	initial, err := c.initialModel(ctx, recipe.Init, env, sources)
	if err != nil {
		return nil, err
	}
	if initial != nil {
		c.Algorithm = recipes.ForModel(c.Algorithm, initial)
	}
	if c.Algorithm != recipe.Algorithm {
		c.note(fmt.Sprintf("The agent that the run starts from needs the algorithm %s.", c.Algorithm))
	}
	for _, source := range sources {
		if c.Algorithm, err = kind.Choose(c.Algorithm, source.Layer); err != nil {
			return nil, source.blame(err)
		}
	}
	if c.located, err = recipe.Settings(c.Algorithm); err != nil {
		return nil, err
	}
	if initial != nil {
		c.located.Adopt(initial)
	}
	for _, source := range sources {
		if err := kind.Apply(c.located, source.Layer); err != nil {
			return nil, source.blame(err)
		}
		source.locateFiles(settings.Of(c.located), env.Agents)
	}
	for _, name := range settings.Of(c.located).Names() {
		env.Agents.AllowEngine(*name.Text)
	}

	isGiven := func(key string) bool {
		return slices.ContainsFunc(sources, func(s Source) bool { return s.Layer[key] != nil })
	}
	isServed := !slices.ContainsFunc(strings.Fields(recipe.Serves), func(key string) bool {
		return isGiven(key) || learn.Idle(c.located, env.Game, key) != nil
	})
	if initial == nil && c.Algorithm == recipe.Algorithm && isServed {
		c.note(recipe.Note)
	}
	if fitter, can := c.located.(learn.BudgetFitter); can {
		c.note(fitter.FitBudget(isGiven))
	}
	if c.Algorithm != recipe.Algorithm && slices.Contains(kind.Recipes(), c.Algorithm) {
		if err := settings.Of(c.located).Check(); err != nil {
			return nil, fmt.Errorf("%w: this recipe is made for %s, so begin with --recipe %s", err, recipe.Algorithm, c.Algorithm)
		}
	}
	c.nameCopies(env.Agents)
	return c, c.CheckTime()
}

func (c *Run) note(sentence string) { c.Note = strings.TrimSpace(c.Note + " " + sentence) }

// initialModel returns the model that the run starts from, or one like it if a stage has yet to learn that, or nil.
func (c *Run) initialModel(ctx context.Context, ofRecipe string, env learn.Env, sources []Source) (*models.Model, error) {
	shared := &learn.Settings{Init: ofRecipe}
	for _, source := range sources {
		source = source.Only([]string{"init"})
		if err := settings.Of(shared).Apply(source.Layer); err != nil {
			return nil, source.blame(err)
		}
		source.locateFiles(settings.Of(shared), env.Agents)
	}
	if shared.Init == "" {
		return nil, nil
	}
	if !IsStage(shared.Init) {
		return learn.LoadInit(env.Game, env.Agents, shared.Init)
	}
	stage, err := Resolve(ctx, c.Kind, stageName(shared.Init), env)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shared.Init, err)
	}
	model, err := stage.Untrained(ctx, env)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shared.Init, err)
	}
	return model, nil
}

// Untrained returns the run's first finalist before its first step. If it has none yet, the model has only its inputs.
func (c *Run) Untrained(ctx context.Context, env learn.Env) (*models.Model, error) {
	run, err := c.rehearse(ctx, env)
	if err != nil {
		return nil, err
	}
	untrained, err := run.Untrained(ctx)
	return cmp.Or(untrained, run.Task.NewModel()), err
}

// Read returns the settings of the run in a folder. No recipe has a part in them, so a setting that was added since is off.
func Read(dir string, kind recipes.Learner, recipe string, catalog agents.Catalog) (*Run, error) {
	source, err := ReadSource(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	c := Run{Kind: kind, Recipe: recipe}
	if c.Algorithm, err = kind.Choose(kind.Algorithms[0].Name, source.Layer); err != nil {
		return nil, source.blame(err)
	}
	algorithm, _ := kind.Algorithm(c.Algorithm) // which Choose has found
	c.Settings = settings.Clone(algorithm.Defaults)
	settings.Of(c.Settings).Clear()
	if err := kind.Apply(c.Settings, source.Layer); err != nil {
		return nil, source.blame(err)
	}
	if err := settings.Of(c.Settings).Check(); err != nil || source.Layer["budget"] == nil {
		return nil, source.blame(errors.New("it is damaged: it must give every setting"))
	}
	return c.In(dir, catalog), nil
}

// Again returns the settings for another run like this one, which has copies of its own.
func (c Run) Again(catalog agents.Catalog) *Run {
	c.nameCopies(catalog)
	return &c
}

// In returns the config of a run whose copies are in a folder.
func (c Run) In(dir string, catalog agents.Catalog) *Run {
	c.located, c.originals = settings.Clone(c.Settings), nil
	for _, file := range filesOf(c.located, catalog) {
		file.startFrom(dir)
	}
	return &c
}

// With returns the config with some settings changed, none of which may name a file.
func (c Run) With(changes settings.Layer) (*Run, error) {
	c.Settings, c.located = settings.Clone(c.Settings), settings.Clone(c.located)
	return &c, cmp.Or(settings.Of(c.Settings).Apply(changes), settings.Of(c.located).Apply(changes))
}

// Locate returns the text of one of the Settings with its files named where they are now.
func (c *Run) Locate(text string) string {
	located := settings.Of(c.located).Names()
	for i, name := range settings.Of(c.Settings).Names() {
		if *name.Text == text {
			return *located[i].Text
		}
	}
	return text
}

// Files returns the paths among the settings, as they are now.
func (c *Run) Files(catalog agents.Catalog) []File { return filesOf(c.located, catalog) }

// List returns the algorithm, and then each setting.
func (c *Run) List() []settings.Setting {
	list := settings.Of(c.Settings).List()
	if !c.Kind.NamesAlgorithm() {
		return list
	}
	return append([]settings.Setting{{Key: recipes.AlgorithmKey, Value: c.Algorithm, Comment: "How the run learns."}}, list...)
}

// Text returns the run's config.toml, given the command that repeats the run from it.
func (c *Run) Text(command string) ([]byte, error) {
	head := fmt.Sprintf("# To repeat this run: %s\n%s = %d\n", command, migrate.FormatKey, migrate.Format)
	if c.Kind.NamesAlgorithm() {
		head += fmt.Sprintf("%s = '%s'\n", recipes.AlgorithmKey, c.Algorithm)
	}
	text, err := settings.Of(c.Settings).TOML()
	return append([]byte(head+"\n"), text...), err
}

// Local says why the run cannot be shared with other machines, or returns nil if it can.
func (c *Run) Local() error {
	if c.Settings.Shared().Time > 0 {
		return errors.New("a time counts the CPU of this machine alone: give a budget")
	}
	for _, name := range settings.Of(c.Settings).Names() {
		if engines.Is(*name.Text) {
			return fmt.Errorf("%q is an outside engine, which runs only on this machine", *name.Text)
		}
	}
	return nil
}
