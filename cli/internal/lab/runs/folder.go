// Package runs keeps a run of any learner in a folder, so that it can be killed at any moment and
// go on to the same champion.
package runs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/migrate"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// The files of a run folder.
const (
	ConfigFile     = config.FileName
	ChampionFile   = "champion.json"
	MetricsFile    = "metrics.csv"
	shapesFile     = "shapes.json"
	speciesFile    = "species.csv"
	ancestryFile   = "ancestry.csv"
	FrontFile      = "front.csv"
	frontFolder    = "front"
	infoFile       = "run.json" // a folder that has it is a run
	checkpointFile = "checkpoint.gz"
	copiesFolder   = config.CopiesFolder
	stagesFolder   = "stages"
)

// StudyFile marks a folder of many runs.
const StudyFile = "study.json"

var layout = files.Layout{
	Marker: infoFile,
	Others: []string{
		ConfigFile, ChampionFile, MetricsFile, FrontFile, frontFolder, speciesFile, ancestryFile, shapesFile,
		checkpointFile, copiesFolder, stagesFolder, report.File, report.Folder,
	},
}

// Info is what run.json holds: the facts of a run that are not settings.
type Info struct {
	Format           int              `json:"format"`
	Game             string           `json:"game"`
	Learner          string           `json:"learner"`
	Recipe           string           `json:"recipe"`
	Program          string           `json:"program"` // its name, without a path
	Version          string           `json:"version"`
	Platform         string           `json:"platform"`
	CPUSeconds       float64          `json:"cpu_seconds"` // of learning, the play-off included
	MeasuringSeconds float64          `json:"measuring_seconds" strict:"optional"`
	Timed            config.Lengths   `json:"timed,omitempty"` // what a run with a limit of time was given, once its config has what it reached
	Summary          *measure.Summary `json:"summary"`         // null until the run is finished
}

// Folder is a run folder that this process alone may write.
type Folder struct {
	Dir    string
	Info   Info
	Config *config.Run
	// Prepared, if set, is what [config.Run.Prepare] gave for a new run, which then reads its files only once.
	Prepared *learn.Run
	// Report, if set, writes the report of the finished run, and of each of its stages.
	Report func(*Snapshot, *games.Game) error

	claim *files.Folder
}

// Version returns the version of Spar that this program was built with.
func Version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if module.Path == "github.com/spar/spar" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

// Program returns the name of this program, which may be a user's own.
func Program() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

// Fresh makes a new folder below runs, with a name such as othello-evolve-3.
func Fresh(prefix string) (string, error) {
	if err := os.MkdirAll("runs", 0o777); err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		dir := filepath.Join("runs", fmt.Sprintf("%s-%d", prefix, n))
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// Create makes a folder a new run. It refuses one in which the run would overwrite anything.
func Create(dir string, settings *config.Run, env learn.Env) (f *Folder, err error) {
	f = &Folder{Dir: dir, Info: Info{
		Format:   migrate.Format,
		Game:     env.Game.Name(),
		Learner:  settings.Kind.Name,
		Recipe:   settings.Recipe,
		Program:  Program(),
		Version:  Version(),
		Platform: fmt.Sprintf("%s/%s, %s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.Version(), runtime.NumCPU()),
	}}
	if f.has(StudyFile) {
		return nil, fmt.Errorf("folder %q already holds a study: choose another", dir)
	}
	if f.has(infoFile) {
		return nil, fmt.Errorf("folder %q already holds a run: resume it, or choose another", dir)
	}
	if f.claim, err = files.Start(dir, layout); err != nil {
		return nil, err
	}
	f.Config = settings.In(dir, env.Agents)
	if err := settings.CopyFiles(f.claim.Place()); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	if err := f.writeConfig(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	if err := f.writeInfo(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Open claims the folder of an earlier run, and reads its settings.
func Open(dir string, learners recipes.Learners, catalog agents.Catalog) (f *Folder, err error) {
	f = &Folder{Dir: dir}
	if f.Info, err = ReadInfo(dir); err != nil {
		return nil, err
	}
	if f.claim, err = files.Claim(dir, layout); err != nil {
		return nil, err
	}
	if f.Config, err = readConfig(dir, f.Info, learners, catalog); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Ensure claims a folder for a run that may have begun already, and then keeps the settings that it began with.
func Ensure(dir string, settings *config.Run, env learn.Env) (*Folder, error) {
	if files.Has(filepath.Join(dir, infoFile)) {
		return Open(dir, recipes.Learners{settings.Kind}, env.Agents)
	}
	return Create(dir, settings, env)
}

// ReadInfo reads the run.json of a run, which may be going on.
func ReadInfo(dir string) (info Info, err error) {
	defer func() {
		if f := (Folder{Dir: dir}); err != nil && info.Format <= migrate.Format && f.has(checkpointFile) {
			err = fmt.Errorf("%w; to run it again, give --config %s to a new run", err, f.path(ConfigFile))
		}
	}()
	err = files.ReadJSON(filepath.Join(dir, infoFile), &info)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return info, fmt.Errorf("%q is not a run folder: it has no %s", dir, infoFile)
	case info.Format > migrate.Format:
		return info, fmt.Errorf("run %q has format %d, newer than this Spar's %d: upgrade Spar", dir, info.Format, migrate.Format)
	case err != nil:
		return info, fmt.Errorf("%q is not a run folder: %w", dir, err)
	case info.Format < 1:
		return info, fmt.Errorf("%s is damaged: it names no format", filepath.Join(dir, infoFile))
	}
	return info, nil
}

// Close lets other processes use the folder.
func (f *Folder) Close() error { return f.claim.Close() }

func (f *Folder) path(name string) string {
	if f.claim == nil {
		return filepath.Join(f.Dir, name)
	}
	return filepath.Join(f.claim.Place(), name)
}

func (f *Folder) has(name string) bool { return files.Has(f.path(name)) }

func (f *Folder) write(name string, data []byte) error {
	if err := f.claim.Check(); err != nil {
		return err
	}
	return files.Write(f.path(name), data)
}

func (f *Folder) writeConfig() error {
	text, err := f.Config.Text(repeatCommand(f.Info, ConfigFile))
	if err != nil {
		return err
	}
	return f.write(ConfigFile, text)
}

// writeInfo writes run.json, the first of which makes the folder a run.
func (f *Folder) writeInfo() error {
	if err := f.claim.Check(); err != nil {
		return err
	}
	if err := files.WriteJSON(f.path(infoFile), f.Info); err != nil {
		return err
	}
	return f.claim.Begin()
}

func repeatCommand(info Info, file string) string {
	return fmt.Sprintf("%s %s %s --config %s", cmp.Or(info.Program, "spar"), info.Learner, info.Game, names.ShellWord(file))
}

// readConfig returns the settings of the run in a folder.
func readConfig(dir string, info Info, learners recipes.Learners, catalog agents.Catalog) (*config.Run, error) {
	kind, err := learners.Find(info.Learner)
	if err != nil {
		return nil, fmt.Errorf("the run in %q was made by %s: %w", dir, cmp.Or(info.Program, "another program"), err)
	}
	return config.Read(dir, kind, info.Recipe, catalog)
}

// ConfigOf returns the config for another run like the one in a folder, with the length that it was given.
func ConfigOf(dir string, learners recipes.Learners, catalog agents.Catalog) (*config.Run, error) {
	info, err := ReadInfo(dir)
	if err != nil {
		return nil, err
	}
	c, err := readConfig(dir, info, learners, catalog)
	if err != nil {
		return nil, err
	}
	return c.Again(catalog).With(info.Timed.Layer())
}

// SourceOf returns the settings that the run in a folder was given, but for the lengths that set no limit.
func SourceOf(dir string) (config.Source, error) {
	info, err := ReadInfo(dir)
	if err != nil {
		return config.Source{}, err
	}
	source, err := config.ReadSource(filepath.Join(dir, ConfigFile))
	if err != nil {
		return config.Source{}, err
	}
	maps.Copy(source.Layer, info.Timed.Layer())
	for _, key := range []string{"budget", "time"} {
		if fmt.Sprint(source.Layer[key]) == "0" {
			delete(source.Layer, key)
		}
	}
	return source, nil
}
