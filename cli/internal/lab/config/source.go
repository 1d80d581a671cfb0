package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/migrate"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
)

// Source is some settings, with the name of the file that gave them, if one did.
type Source struct {
	File string
	settings.Layer
	// OfRun says that the file is a run's config.toml, which gives every setting, idle ones too.
	OfRun bool
}

// ReadSource reads settings from a TOML file.
func ReadSource(file string) (Source, error) {
	reader, err := os.Open(file)
	if err != nil {
		return Source{}, fmt.Errorf("settings: %w", err)
	}
	defer reader.Close()
	source := Source{File: file}
	if source.Layer, err = settings.Read(reader); err == nil {
		source.OfRun, err = migrate.Config(source.Layer)
	}
	return source, source.blame(err)
}

// blame adds the name of the source's file to an error in it.
func (s Source) blame(err error) error {
	if err == nil || s.File == "" {
		return err
	}
	return fmt.Errorf("%s: %w", s.File, err)
}

// Only returns those of its settings that have some keys.
func (s Source) Only(keys []string) Source {
	s.Layer = maps.Clone(s.Layer)
	for key := range s.Layer {
		if !slices.Contains(keys, key) {
			delete(s.Layer, key)
		}
	}
	return s
}

// Keys returns the settings that a source gives, in order.
func (s Source) Keys() []string { return slices.Sorted(maps.Keys(s.Layer)) }

// locateFiles makes the paths that a file has given start from its own folder.
func (s Source) locateFiles(table settings.Table, catalog agents.Catalog) {
	for _, file := range filesAmong(table.Names(), catalog) {
		if s.File != "" && s.Layer[file.Key] != nil {
			file.startFrom(filepath.Dir(s.File))
		}
	}
}

// ReadShared returns those settings of a config file that every learner has, or none if it cannot be read.
func ReadShared(file string) *learn.Settings {
	source, _ := ReadSource(file)
	s := new(learn.Settings)
	table := settings.Of(s)
	_ = table.Apply(table.Known(source.Layer))
	return s
}
