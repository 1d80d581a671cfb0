package runs

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
)

// Source is some settings, with the name of the file that gave them, if one did.
type Source struct {
	File string
	settings.Layer
	// OfRun says that the file is a run's config.toml, which gives every setting, idle ones too.
	OfRun bool

	isFormat1 bool // it is all of a run's config.toml, from before offInFormat1
}

// offInFormat1 are the settings that a default recipe turns on, and that a run folder of format 1 does not list.
var offInFormat1 = settings.Layer{"scale-features": false, "incumbent": false, "prune-node": 0}

// configHeading begins a run's config.toml.
const configHeading = "# To repeat this run: "

// ReadSource reads settings from a TOML file.
func ReadSource(file string) (Source, error) {
	reader, err := os.Open(file)
	if err != nil {
		return Source{}, fmt.Errorf("settings: %w", err)
	}
	defer reader.Close()
	var text bytes.Buffer
	layer, err := settings.Read(io.TeeReader(reader, &text))
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", file, err)
	}
	source := Source{File: file, Layer: layer, OfRun: strings.Contains(text.String(), configHeading)}
	source.isFormat1 = source.OfRun && len(source.Only(slices.Collect(maps.Keys(offInFormat1))).Layer) == 0
	return source, nil
}

// SourceOf returns the settings that the run in a folder was given, but for the lengths that set no limit.
func SourceOf(dir string) (Source, error) {
	info, err := ReadInfo(dir)
	if err != nil {
		return Source{}, err
	}
	source, err := ReadSource(filepath.Join(dir, ConfigFile))
	if err != nil {
		return Source{}, err
	}
	maps.Copy(source.Layer, info.Timed.Layer())
	for _, key := range []string{"budget", "time"} {
		if fmt.Sprint(source.Layer[key]) == "0" {
			delete(source.Layer, key)
		}
	}
	return source, nil
}

// Only returns those of its settings that have some keys.
func (s Source) Only(keys []string) Source {
	s.Layer, s.isFormat1 = maps.Clone(s.Layer), false
	for key := range s.Layer {
		if !slices.Contains(keys, key) {
			delete(s.Layer, key)
		}
	}
	return s
}

// Keys returns the settings that a source gives, in order.
func (s Source) Keys() []string { return slices.Sorted(maps.Keys(s.Layer)) }

// apply lays the settings over a learner's. Paths in a file start from its own folder.
func (s Source) apply(learner learn.Learner, catalog agents.Catalog) error {
	table := settings.Of(learner)
	err := table.Apply(s.Layer)
	if s.isFormat1 && err == nil {
		err = table.Apply(table.Known(offInFormat1))
	}
	if s.File == "" {
		return err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.File, err)
	}
	for _, file := range filesOf(learner, catalog) {
		if s.Layer[file.Key] != nil {
			file.startFrom(filepath.Dir(s.File))
		}
	}
	return nil
}

// File is a path among the settings.
type File struct {
	settings.Name
	Path string // its text, less any options
	book bool   // it is the value of an option
}

var bookOption = regexp.MustCompile(`,\s*book\s*=([^,]*)`)

// filesOf returns the paths among a learner's settings.
func filesOf(learner learn.Learner, catalog agents.Catalog) []File {
	return filesAmong(settings.Of(learner).Names(), catalog)
}

func filesOfAgent(spec *string, catalog agents.Catalog) []File {
	return filesAmong([]settings.Name{{Of: "agent", Text: spec}}, catalog)
}

// KeepAgent copies any files of an agent into a folder. It returns the agent as [LocateAgent] takes it.
func KeepAgent(spec, dir string, catalog agents.Catalog) (string, error) {
	originals := nameCopies(filesOfAgent(&spec, catalog), catalog)
	return spec, copyFiles(dir, originals)
}

// LocateAgent returns an agent whose files are kept in a folder, with their paths as they are now.
func LocateAgent(spec, dir string, catalog agents.Catalog) string {
	for _, file := range filesOfAgent(&spec, catalog) {
		file.startFrom(dir)
	}
	return spec
}

func filesAmong(all []settings.Name, catalog agents.Catalog) (files []File) {
	for _, name := range all {
		path, _ := names.Split(*name.Text)
		if book := names.Option(*name.Text, "book"); book != "" {
			files = append(files, File{name, book, true})
		}
		switch {
		case name.Of == "records":
			files = append(files, File{name, *name.Text, false})
		case name.Of == "openings" && names.IsOpeningsFile(path),
			name.Of == "agent" && !learn.IsOwn(path) && !IsStage(path) && catalog.File(path) != "":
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

// startFrom makes a relative path start from a folder.
func (f File) startFrom(dir string) {
	if !filepath.IsAbs(f.Path) {
		f.rename(dir + string(filepath.Separator) + filepath.FromSlash(f.Path))
	}
}
