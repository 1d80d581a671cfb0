package runs

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/evolve"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/gym"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Source is some settings, with the name of the file that gave them, if one did.
type Source struct {
	File string
	settings.Layer
}

// ReadConfig reads settings from a TOML file.
func ReadConfig(file string) (Source, error) {
	reader, err := os.Open(file)
	if err != nil {
		return Source{}, fmt.Errorf("settings: %w", err)
	}
	defer reader.Close()
	layer, err := settings.Read(reader)
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", file, err)
	}
	return Source{file, layer}, nil
}

// apply lays the settings over a method's. Paths in a file start from its own folder.
func (s Source) apply(method learn.Method, catalog agents.Catalog) error {
	if err := settings.Of(method).Apply(s.Layer); s.File == "" {
		return err
	} else if err != nil {
		return fmt.Errorf("%s: %w", s.File, err)
	}
	for _, f := range Files(method, catalog) {
		if s.Layer[f.Key] != nil && !filepath.IsAbs(f.Path) {
			f.rename(filepath.Dir(s.File) + string(filepath.Separator) + filepath.FromSlash(f.Path))
		}
	}
	return nil
}

// Resolve lays settings over a recipe, each source over the one before. They are the user's own, so
// the engines that they name join the catalog.
func Resolve(recipe func() (learn.Method, error), env learn.Env, sources ...Source) (learn.Method, error) {
	overlay := func(initial *models.Model) (learn.Method, error) {
		method, err := recipe()
		if err == nil && initial != nil {
			method.Adopt(initial)
		}
		for i := 0; err == nil && i < len(sources); i++ {
			err = sources[i].apply(method, env.Agents)
		}
		if err == nil {
			for _, name := range settings.Of(method).Names() {
				env.Agents.AllowEngine(*name.Text)
			}
		}
		return method, err
	}
	method, err := overlay(nil)
	if err != nil || method.Shared().Init == "" || IsStage(method.Shared().Init) {
		return method, err
	}
	// The shape of the initial model wins over the recipe, but not over the user.
	initial, err := gym.LoadInit(method.Shared(), env.Game, env.Agents)
	if err != nil {
		return nil, err
	}
	return overlay(initial)
}

// FitBudget is [evolve.Settings.FitBudget] for the settings that no source gives.
func FitBudget(s *evolve.Settings, sources ...Source) bool {
	given := func(key string) bool {
		return slices.ContainsFunc(sources, func(s Source) bool { return s.Layer[key] != nil })
	}
	return !given("population") && s.FitBudget(!given("trials"))
}

// File is a path among the settings.
type File struct {
	settings.Name
	Path string // its text, less any options
	book bool   // it is the value of an option
}

var bookOption = regexp.MustCompile(`,\s*book\s*=([^,]*)`)

// Files returns the paths among a method's settings.
func Files(method learn.Method, catalog agents.Catalog) (files []File) {
	for _, name := range settings.Of(method).Names() {
		path, _ := names.Split(*name.Text)
		if book := names.Option(*name.Text, "book"); book != "" {
			files = append(files, File{name, book, true})
		}
		switch {
		case name.Of == "records":
			files = append(files, File{name, *name.Text, false})
		case name.Of == "openings" && names.IsOpeningsFile(path),
			name.Of == "agent" && !gym.IsOwn(path) && !IsStage(path) && catalog.File(path) != "":
			files = append(files, File{name, path, false})
		}
	}
	return files
}

func (f File) rename(path string) {
	if f.book {
		*f.Text = bookOption.ReplaceAllLiteralString(*f.Text, ",book="+path)
	} else {
		*f.Text = path + strings.TrimPrefix(*f.Text, f.Path)
	}
}

// Begin makes a new folder a run. It copies in the files that the settings name, so that the run
// does not depend on them, and makes the settings name the copies.
func (f *Folder) Begin(method learn.Method, catalog agents.Catalog) error {
	copies := map[string]string{}
	for _, file := range Files(method, catalog) {
		source := cmp.Or(catalog.File(file.Path), file.Path)
		if copies[source] == "" {
			copies[source] = path.Join(copiesFolder, fmt.Sprintf("%d-%s", len(copies)+1, filepath.Base(source)))
			if err := files.Copy(f.path(copies[source]), source); err != nil {
				return err
			}
		}
		file.rename(copies[source])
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
	config, err := ReadConfig(f.path(ConfigFile))
	if err != nil {
		return err
	}
	if config.Layer["budget"] == nil { // the run would take on the recipe's length
		return fmt.Errorf("%s: it is %w: it must give every setting", config.File, ErrDamaged)
	}
	return config.apply(method, catalog)
}

// useStoredPaths makes the settings name their files as config.toml does, until undo is called.
func (f *Folder) useStoredPaths(method learn.Method, catalog agents.Catalog) (undo func()) {
	files := Files(method, catalog)
	resolved := make([]string, len(files))
	for i, file := range files {
		resolved[i] = *file.Text
	}
	for _, file := range files {
		if inside, err := filepath.Rel(f.Dir, file.Path); err == nil && filepath.IsLocal(inside) {
			file.rename(filepath.ToSlash(inside))
		}
	}
	return func() {
		for i, file := range files {
			*file.Text = resolved[i]
		}
	}
}

func (f *Folder) config(method learn.Method) ([]byte, error) {
	text, err := settings.Of(method).TOML()
	return append([]byte("# To repeat this run: "+repeatCommand(f.Info)+"\n\n"), text...), err
}
