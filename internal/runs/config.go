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
	"github.com/spar/spar/models"
)

// Source is some settings, with the name of the file that gave them, if one did.
type Source struct {
	File string
	settings.Layer
}

// ReadConfig reads settings from a TOML file. Paths in it start from its own folder.
func ReadConfig(file string, catalog agents.Catalog) (Source, error) {
	reader, err := os.Open(file)
	if err != nil {
		return Source{}, fmt.Errorf("settings: %w", err)
	}
	defer reader.Close()
	var s learn.Settings
	layer, err := settings.Read(reader)
	if err == nil {
		err = settings.Of(&s).Apply(settings.Of(&s).Known(layer))
	}
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", file, err)
	}
	err = renameFiles(&s, catalog, func(name string) (string, error) {
		if filepath.IsAbs(name) {
			return name, nil
		}
		return filepath.Dir(file) + string(filepath.Separator) + filepath.FromSlash(name), nil
	})
	for key, renamed := range (settings.Layer{"init": s.Init, "yardstick": s.Yardstick, "opponents": s.Opponents, "openings": s.Openings}) {
		if layer[key] != nil {
			layer[key] = renamed
		}
	}
	return Source{file, layer}, err
}

func (s Source) apply(method learn.Method) error {
	err := settings.Of(method).Apply(s.Layer)
	if err != nil && s.File != "" {
		return fmt.Errorf("%s: %w", s.File, err)
	}
	return err
}

// Resolve lays settings over a recipe, each source over the one before.
func Resolve(recipe func() (learn.Method, error), env learn.Env, sources ...Source) (learn.Method, error) {
	overlay := func(initial *models.Model) (learn.Method, error) {
		method, err := recipe()
		if err == nil && initial != nil {
			method.Adopt(initial)
		}
		for i := 0; err == nil && i < len(sources); i++ {
			err = sources[i].apply(method)
		}
		return method, err
	}
	method, err := overlay(nil)
	if err != nil || method.Shared().Init == "" || IsStage(method.Shared().Init) {
		return method, err
	}
	// The shape of the initial model wins over the recipe, but not over the user.
	initial, err := method.Shared().LoadInit(env.Game, env.Agents)
	if err != nil {
		return nil, err
	}
	return overlay(initial)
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
	config, err := ReadConfig(f.path(ConfigFile), catalog)
	if err != nil {
		return err
	}
	if config.Layer["budget"] == nil { // the run would take on the recipe's length
		return fmt.Errorf("%s: it is %w: it must give every setting", config.File, ErrDamaged)
	}
	return config.apply(method)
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
	return append([]byte("# To repeat this run: "+repeatCommand(f.Info)+"\n\n"), text...), err
}
