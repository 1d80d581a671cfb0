package runs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
)

// Idle returns an error that says what would give a setting an effect on a run, or nil if it has one.
func Idle(learner learn.Learner, game *games.Game, key string) error {
	_, options := names.Split(learner.Shared().Init)
	for option := range names.Options(options) {
		if key == "init" && option != "depth" {
			return fmt.Errorf("the option %s has no effect on init, which takes only an agent's weights and depth", option)
		}
	}
	if key == "play-off" && learner.Shared().PlayOff > 0 && !learn.HasPlayOff(learner) {
		return errors.New("play-off has no effect here, since the run ends with one model: it needs init")
	}
	if key == "hold-out" && !learn.ReadsGames(learner) {
		return errors.New("hold-out has no effect here: it needs a file of openings or of games")
	}
	return settings.Of(learner).Idle(key, settings.Facts{
		settings.HasBoard:      len(game.Board().Cells) > 0,
		settings.HasFeatures:   len(game.Features()) > 0,
		settings.HasUnscaled:   len(game.Unscaled()) > 0,
		settings.HasSymmetries: len(game.Symmetries()) > 1,
		settings.HasSolver:     game.HasSolver(),
	})
}

// CheckEffects refuses a typed setting that has no effect, and returns warnings of those in a file
// that a person wrote. Idle is [Idle] for one run, or for several.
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
	configs, _ := fs.Glob(os.DirFS(dir), "runs/*/"+ConfigFile)
	for _, file := range append(configs, ConfigFile) {
		for _, named := range settings.Of(readShared(filepath.Join(dir, file))).Names() {
			if name, _ := names.Split(*named.Text); agent == name || agent == *named.Text {
				return true
			}
		}
	}
	return false
}

// readShared returns those settings of a config file that every learner has, or none if it cannot be read.
func readShared(file string) *learn.Settings {
	config, _ := ReadSource(file)
	s := new(learn.Settings)
	table := settings.Of(s)
	_ = table.Apply(table.Known(config.Layer))
	return s
}
