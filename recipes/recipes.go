// Package recipes holds ready-made settings for the learners.
//
// A recipe is a TOML file. It changes some of the settings of its learner's default recipe, and a
// table named after a game changes more for that game alone.
package recipes

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spar/spar/evolve"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/settings"
	"github.com/spar/spar/internal/suggest"
	"github.com/spar/spar/learn"
)

//go:embed */*.toml
var files embed.FS

// Default is the name of the recipe that each learner uses unless told otherwise.
const Default = "default"

// Evolve returns the settings of a recipe for evolving an evaluator of a game.
func Evolve(game *games.Game, name string) (*evolve.Settings, error) {
	s := new(evolve.Settings)
	return s, load(s, "evolve", game, name)
}

// Names lists the recipes of a learner, which is named as its command is.
func Names(learner string) []string {
	names, _ := fs.Glob(files, learner+"/*.toml")
	for i, file := range names {
		names[i] = strings.TrimSuffix(path.Base(file), ".toml")
	}
	return names
}

func load(method learn.Method, learner string, game *games.Game, name string) error {
	if !slices.Contains(Names(learner), name) {
		return suggest.Unknown("recipe", name, Names(learner))
	}
	general, particular, err := read(learner, Default, game)
	layers := []settings.Layer{general}
	if err == nil && name != Default { // what the default recipe says of one game is not inherited
		general, particular, err = read(learner, name, game)
		layers = append(layers, general)
	}
	for _, layer := range append(layers, particular) {
		if err == nil {
			err = settings.Of(method).Apply(layer)
		}
	}
	if err != nil {
		return fmt.Errorf("recipe %s: %w", name, err)
	}
	return nil
}

// read returns what a recipe says of every game, and of one.
func read(learner, name string, game *games.Game) (general, particular settings.Layer, err error) {
	text, err := files.ReadFile(learner + "/" + name + ".toml")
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
