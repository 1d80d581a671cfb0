package config

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// Idle returns an error that says what would give a setting an effect on the run, or nil if it has one.
func (c *Run) Idle(game *games.Game, key string) error {
	switch {
	case settings.Of(c.Settings).Has(key):
		return learn.Idle(c.Settings, game, key)
	case recipes.Spells(key, c.Algorithm):
		return nil
	}
	owners := c.Kind.Having(key)
	wayOut := "set algorithm=" + owners[0]
	if slices.Contains(c.Kind.Recipes(), owners[0]) && c.Recipe != owners[0] {
		wayOut = "give --recipe " + owners[0]
	}
	return fmt.Errorf("%s has no effect here: it is a setting of %s, and this run's algorithm is %s; to change that, %s",
		key, strings.Join(owners, " and "), c.Algorithm, wayOut)
}

// CheckEffects refuses a typed setting that has no effect, and returns warnings of those in a file
// that a person wrote. Idle is [Run.Idle] for one run, or for several.
func CheckEffects(sources []Source, idle func(key string) error) (warnings []string, err error) {
	for _, source := range sources {
		if source.OfRun {
			continue
		}
		for _, key := range source.Keys() {
			reason := idle(key)
			if reason != nil && source.File == "" {
				return nil, reason
			}
			if reason != nil {
				warnings = append(warnings, fmt.Sprintf("%s: %v", source.File, reason))
			}
		}
	}
	return warnings, nil
}

// Names reports whether the settings of the run in a folder, or of a study's runs there, name an
// agent. Any options that it is written with must be theirs too.
func Names(dir, agent string) bool {
	configs, _ := fs.Glob(os.DirFS(dir), "runs/*/"+FileName)
	founders, _ := fs.Glob(os.DirFS(dir), "controls/*/"+FileName)
	for _, file := range slices.Concat(configs, founders, []string{FileName}) {
		for _, named := range settings.Of(ReadShared(filepath.Join(dir, file))).Names() {
			if name, _ := names.Split(*named.Text); agent == name || agent == *named.Text {
				return true
			}
		}
	}
	return false
}
