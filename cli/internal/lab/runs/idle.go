package runs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
)

// CheckEffects refuses a typed setting that has no effect, and returns warnings of those in a file
// that a person wrote. Idle is [learn.Idle] for one run, or for several.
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
