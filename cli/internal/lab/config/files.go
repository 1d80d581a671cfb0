package config

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
)

// CopiesFolder is the part of a run's folder that has a copy of each file that its settings name.
const CopiesFolder = "inputs"

// CopyPrefix matches what a copy's path has before its original's name.
var CopyPrefix = regexp.MustCompile(CopiesFolder + `/\d+-`)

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

// nameCopies gives each file a place in the run's folder, so that the run does not depend on the original.
func (c *Run) nameCopies(catalog agents.Catalog) {
	c.Settings = settings.Clone(c.located)
	c.originals = nameCopies(filesOf(c.Settings, catalog), catalog)
}

// nameCopies renames some files, and returns the original of each copy.
func nameCopies(all []File, catalog agents.Catalog) (originals map[string]string) {
	originals, copies := map[string]string{}, map[string]string{}
	for _, file := range all {
		original := cmp.Or(catalog.File(file.Path), file.Path)
		if copies[original] == "" {
			// A copy of another run's copy keeps the first name.
			name := path.Base(CopyPrefix.ReplaceAllString(filepath.ToSlash(original), ""))
			copies[original] = path.Join(CopiesFolder, fmt.Sprintf("%d-%s", len(copies)+1, name))
			originals[copies[original]] = original
		}
		file.rename(copies[original])
	}
	return originals
}

// CopyFiles fills a new folder with the copies that the settings name.
func (c *Run) CopyFiles(dir string) error { return copyFiles(dir, c.originals) }

func copyFiles(dir string, originals map[string]string) error {
	for name, original := range originals {
		if err := files.Copy(filepath.Join(dir, name), original); err != nil {
			return err
		}
	}
	return nil
}
