package runs

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/settings"
	"github.com/spar/spar/learn"
)

// ApplyConfig changes the settings that a TOML file names. Paths in it start from its own folder.
// The settings must name no files before.
func ApplyConfig(method learn.Method, file string, catalog agents.Catalog) error {
	return applyConfig(method, file, catalog, false)
}

// applyConfig wants a run's own file whole, lest a damaged one give the run the recipe's length.
func applyConfig(method learn.Method, file string, catalog agents.Catalog, whole bool) error {
	reader, err := os.Open(file)
	if err != nil {
		return fmt.Errorf("settings: %w", err)
	}
	defer reader.Close()
	layer, err := settings.Read(reader)
	if err == nil && whole && layer["budget"] == nil {
		err = fmt.Errorf("it is %w: it must give every setting", ErrDamaged)
	}
	if err == nil {
		err = settings.Of(method).Apply(layer)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return renameFiles(method.Shared(), catalog, func(name string) (string, error) {
		if filepath.IsAbs(name) {
			return name, nil
		}
		return filepath.Dir(file) + string(filepath.Separator) + filepath.FromSlash(name), nil
	})
}

// renameFiles replaces each path among the settings, keeping an agent's options.
func renameFiles(s *learn.Settings, catalog agents.Catalog, rename func(string) (string, error)) (err error) {
	s.Opponents, s.Openings = slices.Clone(s.Opponents), slices.Clone(s.Openings)
	specs := []*string{&s.Init, &s.Yardstick}
	for i := range s.Opponents {
		specs = append(specs, &s.Opponents[i])
	}
	for _, spec := range specs {
		if name, options := agents.Split(*spec); name != learn.Self && !IsStage(name) && catalog.File(name) != "" {
			if name, err = rename(name); err != nil {
				return err
			}
			*spec = name + options
		}
	}
	for i, spec := range s.Openings {
		if arena.NamesFile(spec) {
			if s.Openings[i], err = rename(spec); err != nil {
				return err
			}
		}
	}
	return nil
}

// Begin makes a new folder a run. It copies in the files that the settings name, so that the run
// does not depend on them, and makes the settings name the copies.
func (f *Folder) Begin(method learn.Method, catalog agents.Catalog) error {
	copies := map[string]string{}
	err := renameFiles(method.Shared(), catalog, func(name string) (string, error) {
		source := name
		if file := catalog.File(name); file != "" {
			source = file
		}
		if copies[source] != "" {
			return copies[source], nil
		}
		copies[source] = path.Join(copiesFolder, fmt.Sprintf("%d-%s", len(copies)+1, filepath.Base(source)))
		data, err := os.ReadFile(source)
		if err == nil {
			err = os.MkdirAll(f.path(copiesFolder), 0o777)
		}
		if err != nil {
			return "", err
		}
		return copies[source], f.write(copies[source], data)
	})
	if err != nil {
		return err
	}
	config, err := f.config(method)
	if err != nil {
		return err
	}
	if err := f.write(ConfigFile, config); err != nil {
		return err
	}
	if err := f.writeInfo(); err != nil {
		return err
	}
	return f.Load(method, catalog)
}

// Load fills in a method, which holds its default recipe, with the run's settings.
func (f *Folder) Load(method learn.Method, catalog agents.Catalog) error {
	return applyConfig(method, f.path(ConfigFile), catalog, true)
}

// useStoredPaths makes the settings name their files as config.toml does, until undo is called.
func (f *Folder) useStoredPaths(method learn.Method, catalog agents.Catalog) (undo func()) {
	s, resolved := method.Shared(), *method.Shared()
	_ = renameFiles(s, catalog, func(name string) (string, error) {
		if inside, err := filepath.Rel(f.Dir, name); err == nil && filepath.IsLocal(inside) {
			return filepath.ToSlash(inside), nil
		}
		return name, nil
	})
	return func() { *s = resolved }
}

func (f *Folder) config(method learn.Method) ([]byte, error) {
	text, err := settings.Of(method).TOML()
	header := fmt.Sprintf("# To repeat this run: spar %s %s --config %s\n\n", f.Info.Learner, f.Info.Game, ConfigFile)
	return append([]byte(header), text...), err
}
