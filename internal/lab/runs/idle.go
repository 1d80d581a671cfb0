package runs

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
)

// Idle returns an error that says what would give a setting an effect on a run, or nil if it has one.
func Idle(method learn.Method, game *games.Game, key string) error {
	_, options := names.Split(method.Shared().Init)
	for option := range names.Options(options) {
		if key == "init" && option != "depth" {
			return fmt.Errorf("the option %s has no effect on init, which takes only an agent's weights and depth", option)
		}
	}
	return settings.Of(method).Idle(key, settings.Facts{
		"a game with a board":    len(game.Board().Cells) > 0,
		"a game with features":   len(game.Features()) > 0,
		"a game with symmetries": len(game.Symmetries()) > 1,
	})
}

// Keys returns the settings that a source gives, in order.
func (s Source) Keys() []string { return slices.Sorted(maps.Keys(s.Layer)) }

// IdleChanges describes the settings in which a file departs from a recipe to no effect. Its other
// keys may be idle by nature, since a run's config.toml has them all.
func (s Source) IdleChanges(recipe, resolved learn.Method, game *games.Game) (warnings []string) {
	before := settings.Of(recipe).List()
	for i, setting := range settings.Of(resolved).List() {
		if s.Layer[setting.Key] == nil || setting.Value == before[i].Value {
			continue
		}
		if err := Idle(resolved, game, setting.Key); err != nil {
			warnings = append(warnings, fmt.Sprintf("%s: %v", s.File, err))
		}
	}
	return warnings
}

// Names reports whether the settings of the run in a folder, or of a study's runs there, name an
// agent. Any options that it is written with must be theirs too.
func Names(dir, agent string) bool {
	configs, _ := fs.Glob(os.DirFS(dir), "runs/*/"+ConfigFile)
	for _, file := range append(configs, ConfigFile) {
		config, _ := ReadConfig(filepath.Join(dir, file)) // one that cannot be read names none
		var s learn.Settings
		table := settings.Of(&s)
		_ = table.Apply(table.Known(config.Layer))
		for _, named := range table.Names() {
			if name, _ := names.Split(*named.Text); agent == name || agent == *named.Text {
				return true
			}
		}
	}
	return false
}
