// Package runs keeps a run of any learner in a folder, so that it can be killed at any moment and
// go on to the same champion.
package runs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/lab/report"
)

// The files of a run folder.
const (
	ConfigFile     = "config.toml"
	ChampionFile   = "champion.json"
	MetricsFile    = "metrics.csv"
	infoFile       = "run.json" // a folder that has it is a run
	checkpointFile = "checkpoint.gz"
	copiesFolder   = "inputs"
	stagesFolder   = "stages"
)

// StudyFile marks a folder of many runs.
const StudyFile = "study.json"

var layout = files.Layout{
	Marker: infoFile,
	Others: []string{ConfigFile, ChampionFile, MetricsFile, checkpointFile, copiesFolder, stagesFolder, report.File, report.Folder},
}

// format is the version of the run folder. A change that older versions would misread raises it.
const format = 1

// Info is what run.json holds: the facts of a run that are not settings.
type Info struct {
	Format     int      `json:"format"`
	Game       string   `json:"game"`
	Learner    string   `json:"learner"`
	Recipe     string   `json:"recipe"`
	Program    string   `json:"program"` // its name, without a path
	Version    string   `json:"version"`
	Platform   string   `json:"platform"`
	CPUSeconds float64  `json:"cpu_seconds"`
	Summary    *Summary `json:"summary"` // null until the run is finished
}

// Folder is a run folder that this process alone may write.
type Folder struct {
	Dir  string
	Info Info
	// Claim puts back what is deleted while the run goes on.
	Claim *files.Folder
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

// Create claims a folder for a new run. It refuses one in which the run would overwrite anything.
func Create(dir string, info Info) (*Folder, error) {
	info.Format, info.Version, info.Program = format, Version(), Program()
	info.Platform = fmt.Sprintf("%s/%s, %s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.Version(), runtime.NumCPU())
	f := &Folder{Dir: dir, Info: info}
	if f.has(StudyFile) {
		return nil, fmt.Errorf("folder %q already holds a study: choose another", dir)
	}
	if f.has(infoFile) {
		return nil, fmt.Errorf("folder %q already holds a run: resume it, or choose another", dir)
	}
	var err error
	if f.Claim, err = files.Start(dir, layout); err != nil {
		return nil, err
	}
	return f, nil
}

// Open claims the folder of an earlier run.
func Open(dir string) (*Folder, error) {
	info, err := ReadInfo(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{Dir: dir, Info: info}
	f.Claim, err = files.Claim(dir, layout)
	return f, err
}

// ReadInfo reads the run.json of a run, which may be going on.
func ReadInfo(dir string) (info Info, err error) {
	defer func() {
		if f := (Folder{Dir: dir}); err != nil && info.Format <= format && f.has(checkpointFile) {
			err = fmt.Errorf("%w; to run it again, give --config %s to a new run", err, f.path(ConfigFile))
		}
	}()
	err = files.ReadJSON(filepath.Join(dir, infoFile), &info)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return info, fmt.Errorf("%q is not a run folder: it has no %s", dir, infoFile)
	case info.Format > format:
		return info, fmt.Errorf("run %q has format %d, newer than this Spar's %d: upgrade Spar", dir, info.Format, format)
	case err != nil:
		return info, fmt.Errorf("%q is not a run folder: %w", dir, err)
	case info.Format < 1:
		return info, fmt.Errorf("%s is damaged: it names no format", filepath.Join(dir, infoFile))
	}
	return info, nil
}

// Close lets other processes use the folder.
func (f *Folder) Close() error { return f.Claim.Close() }

func (f *Folder) path(name string) string {
	if f.Claim == nil {
		return filepath.Join(f.Dir, name)
	}
	return filepath.Join(f.Claim.Place(), name)
}

func (f *Folder) has(name string) bool { return files.Has(f.path(name)) }

func (f *Folder) write(name string, data []byte) error { return files.Write(f.path(name), data) }

// writeInfo writes run.json, the first of which makes the folder a run.
func (f *Folder) writeInfo() error {
	if err := files.WriteJSON(f.path(infoFile), f.Info); err != nil {
		return err
	}
	return f.Claim.Begin()
}

// saveWith calls write in a folder that is whole, and that may have moved for it: see [files.Folder.Save].
func (f *Folder) saveWith(write func() error) error {
	err := f.Claim.Save(func() error {
		f.Dir = f.Claim.Dir
		return write()
	})
	if errors.Is(err, files.ErrLost) {
		return fmt.Errorf("the run is %w: %w", ErrDamaged, err)
	}
	return err
}

// makeWhole puts back what has been deleted, and takes hold of what is new.
func (f *Folder) makeWhole() error { return f.saveWith(func() error { return nil }) }
