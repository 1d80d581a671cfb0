// Package recipes holds ready-made settings for the learners.
//
// A recipe is a TOML file. It changes some of the settings of the recipe that it names as its base,
// or of its learner's default one. A table named after a game changes more for that game alone.
// A game with no such table gets the one for what it declares: ["any board"] or ["any counts"].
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
		if err := l.apply(s, game, recipe, true); err != nil {
			return fmt.Errorf("recipe %s: %w", recipe, err)
		}
	}
	suitOpponents(s.Shared(), game)
	return nil
}

// apply lays a recipe over its base. What a base says of some games is not inherited.
func (l Learner) apply(learner learn.Learner, game *games.Game, name string, last bool) error {
	r, err := l.read(name, game)
	if err == nil && name != Default {
		err = l.apply(learner, game, r.base, false)
	}
	if err == nil {
		err = settings.Of(learner).Apply(r.general)
	}
	if err != nil || !last {
		return err
	}
	if err := settings.Of(learner).Apply(r.particular); err != nil {
		return err
	}
	if s := learner.Shared(); !r.isTuned && (r.general["budget"] != nil || r.particular["budget"] != nil) {
		s.Budget = scaled(s.Budget, game)
	}
	return nil
}

// recipe is what a file says of every game, and of one.
type recipe struct {
	base                string
	general, particular settings.Layer
	isTuned             bool // the particular settings are the game's own
	Choice
}

// Choice is what a recipe makes of a game that it has no table for.
type Choice struct {
	Note string // says what was chosen, or is "" if nothing was
	Key  string // the setting that the others serve: if it would have no effect, the choice is not made
}

// Choice returns what a recipe chooses for a game.
func (l Learner) Choice(game *games.Game, name string) Choice {
	r, _ := l.read(name, game) // one that cannot be read chooses nothing
	return r.Choice
}

// Plain returns the learner with recipes that make no [Choice].
func (l Learner) Plain() Learner {
	l.isPlain = true
	return l
}

func (l Learner) read(name string, game *games.Game) (r recipe, err error) {
	text, err := files.ReadFile(l.folder + "/" + name + ".toml")
	if err != nil {
		return r, err
	}
	if r.general, err = settings.Read(bytes.NewReader(text)); err != nil {
		return r, err
	}
	tables := map[string]settings.Layer{}
	for key := range r.general {
		tables[key] = r.general.Take(key)
	}
	r.base = cmp.Or(takeText(r.general, "base"), Default)
	r.particular = tables[game.Name()]
	r.isTuned = r.particular != nil
	if r.isTuned || l.isPlain {
		return r, nil
	}
	r.particular = tables["any board"]
	if len(game.Board().Cells) == 0 {
		r.particular = tables["any counts"]
	}
	r.Choice = Choice{Note: takeText(r.particular, "note"), Key: takeText(r.particular, "serves")}
	return r, nil
}

// takeText removes a key that is no setting.
func takeText(layer settings.Layer, key string) string {
	text, _ := layer[key].(string)
	delete(layer, key)
	return text
}
