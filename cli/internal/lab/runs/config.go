package runs

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/recipes"
)

// Config is all the settings of a run. They are resolved once, and nothing changes them.
type Config struct {
	Kind   recipes.Learner
	Recipe string
	// Settings names each file by its copy in the run's folder.
	Settings learn.Learner
	// Note says what was chosen for the game and what was lowered to fit the budget, if anything was.
	Note string

	located   learn.Learner     // the same settings, with each file named where it is now
	originals map[string]string // of each copy that a new folder needs
}

// Resolve lays settings over a recipe, each source over the one before. They are the user's own, so
// the engines that they name join the catalog.
func Resolve(ctx context.Context, kind recipes.Learner, recipe string, env learn.Env, sources ...Source) (*Config, error) {
	c := &Config{Kind: kind, Recipe: recipe}
	if err := c.layOver(nil, env, sources); err != nil {
		return nil, err
	}
	if c.located.Shared().Init != "" {
		// The shape of the initial model wins over the recipe, but not over the user.
		initial, err := c.initialShape(ctx, env)
		if err == nil {
			err = c.layOver(initial, env, sources)
		}
		if err != nil {
			return nil, err
		}
	}
	if fitter, can := c.located.(learn.BudgetFitter); can {
		lowered := fitter.FitBudget(func(key string) bool { return isGiven(sources, key) })
		c.Note = strings.TrimSpace(c.Note + " " + lowered)
	}
	c.nameCopies(env.Agents)
	return c, c.checkTime()
}

func isGiven(sources []Source, key string) bool {
	return slices.ContainsFunc(sources, func(s Source) bool { return s.Layer[key] != nil })
}

// layOver takes the recipe with what it chooses for the game, unless the user's settings ask for something else.
func (c *Config) layOver(initial *models.Model, env learn.Env, sources []Source) error {
	c.Note = ""
	choice := c.Kind.Choice(env.Game, c.Recipe)
	if err := c.layOverRecipe(c.Kind, initial, env, sources); err != nil || choice.Key == "" {
		return err
	}
	plain := *c
	plainFault := plain.layOverRecipe(c.Kind.Plain(), initial, env, sources)
	needsPlain := func(key string) bool {
		return c.leavesIdle(env.Game, key) && (plainFault != nil || !plain.leavesIdle(env.Game, key))
	}
	wantsOther := func(s Source) bool { return !s.OfRun && slices.ContainsFunc(s.Keys(), needsPlain) }
	if c.leavesIdle(env.Game, choice.Key) || slices.ContainsFunc(sources, wantsOther) {
		*c = plain
		return plainFault
	}
	if initial == nil && !isGiven(sources, choice.Key) {
		c.Note = choice.Note
	}
	return nil
}

// leavesIdle reports whether a setting would have no effect in a run that starts from nothing.
func (c *Config) leavesIdle(game *games.Game, key string) bool {
	fresh := settings.Clone(c.located)
	fresh.Shared().Init = "" // which leaves the settings of a model's shape idle, whatever was chosen
	return learn.Idle(fresh, game, key) != nil
}

func (c *Config) layOverRecipe(kind recipes.Learner, initial *models.Model, env learn.Env, sources []Source) (err error) {
	if c.located, err = kind.Load(env.Game, c.Recipe); err != nil {
		return err
	}
	if initial != nil {
		c.located.Adopt(initial)
	}
	for _, source := range sources {
		if err := source.apply(c.located, env.Agents); err != nil {
			return err
		}
	}
	for _, name := range settings.Of(c.located).Names() {
		env.Agents.AllowEngine(*name.Text)
	}
	return nil
}

// initialShape returns the model that the run starts from, or one like it if a stage has yet to learn that.
func (c *Config) initialShape(ctx context.Context, env learn.Env) (*models.Model, error) {
	init := c.located.Shared().Init
	if !IsStage(init) {
		return learn.LoadInit(env.Game, env.Agents, init)
	}
	stage, err := c.stage(ctx, stageName(init), env)
	if err != nil {
		return nil, err
	}
	run, err := stage.rehearse(ctx, env)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", init, err)
	}
	untrained, err := run.State.Finalists(ctx)
	return append(untrained, run.Task.NewModel())[0], err
}

// nameCopies gives each file a place in the run's folder, so that the run does not depend on the original.
func (c *Config) nameCopies(catalog agents.Catalog) {
	c.Settings = settings.Clone(c.located)
	c.originals = nameCopies(filesOf(c.Settings, catalog), catalog)
}

// nameCopies renames some files, and returns the original of each copy.
func nameCopies(all []File, catalog agents.Catalog) (originals map[string]string) {
	originals, copies := map[string]string{}, map[string]string{}
	for _, file := range all {
		original := cmp.Or(catalog.File(file.Path), file.Path)
		if copies[original] == "" {
			// A copy of another run's copy keeps the first name.
			name := path.Base(copyName.ReplaceAllString(filepath.ToSlash(original), ""))
			copies[original] = path.Join(copiesFolder, fmt.Sprintf("%d-%s", len(copies)+1, name))
			originals[copies[original]] = original
		}
		file.rename(copies[original])
	}
	return originals
}

// readConfig returns the settings of the run in a folder. No recipe has a part in them, so a setting
// that was added since is off.
func readConfig(dir string, info Info, learners recipes.Learners, catalog agents.Catalog) (*Config, error) {
	kind, err := learners.Find(info.Learner)
	if err != nil {
		return nil, fmt.Errorf("the run in %q was made by %s: %w", dir, cmp.Or(info.Program, "another program"), err)
	}
	source, err := ReadSource(filepath.Join(dir, ConfigFile))
	if err != nil {
		return nil, err
	}
	c := Config{Kind: kind, Recipe: info.Recipe, Settings: settings.Clone(kind.Defaults)}
	table := settings.Of(c.Settings)
	table.Clear()
	if err := table.Apply(source.Layer); err != nil {
		return nil, fmt.Errorf("%s: %w", source.File, err)
	}
	if err := table.Check(); err != nil || source.Layer["budget"] == nil {
		return nil, fmt.Errorf("%s: it is %w: it must give every setting", source.File, ErrDamaged)
	}
	return c.in(dir, catalog), nil
}

// ConfigOf returns the config for another run like the one in a folder, with the length that it was given.
func ConfigOf(dir string, learners recipes.Learners, catalog agents.Catalog) (*Config, error) {
	info, err := ReadInfo(dir)
	if err != nil {
		return nil, err
	}
	c, err := readConfig(dir, info, learners, catalog)
	if err != nil {
		return nil, err
	}
	c.nameCopies(catalog)
	return c.With(info.Timed.Layer())
}

// in returns the config of a run whose copies are in a folder.
func (c Config) in(dir string, catalog agents.Catalog) *Config {
	c.located, c.originals = settings.Clone(c.Settings), nil
	for _, file := range filesOf(c.located, catalog) {
		file.startFrom(dir)
	}
	return &c
}

// With returns the config with some settings changed, none of which may name a file.
func (c Config) With(changes settings.Layer) (*Config, error) {
	c.Settings, c.located = settings.Clone(c.Settings), settings.Clone(c.located)
	return &c, cmp.Or(settings.Of(c.Settings).Apply(changes), settings.Of(c.located).Apply(changes))
}

// Locate returns the text of one of the Settings with its files named where they are now.
func (c *Config) Locate(text string) string {
	located := settings.Of(c.located).Names()
	for i, name := range settings.Of(c.Settings).Names() {
		if *name.Text == text {
			return *located[i].Text
		}
	}
	return text
}

// Files returns the paths among the settings, as they are now.
func (c *Config) Files(catalog agents.Catalog) []File { return filesOf(c.located, catalog) }

// copyFiles fills a new folder with the copies of some files.
func copyFiles(dir string, originals map[string]string) error {
	for name, original := range originals {
		if err := files.Copy(filepath.Join(dir, name), original); err != nil {
			return err
		}
	}
	return nil
}

// text returns the run's config.toml.
func (c *Config) text(info Info) ([]byte, error) {
	text, err := settings.Of(c.Settings).TOML()
	return append([]byte(configHeading+repeatCommand(info, ConfigFile)+"\n\n"), text...), err
}
