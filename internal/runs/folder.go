// Package runs keeps a run of any learner in a folder, so that it can be killed at any moment and
// go on to the same champion.
package runs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spar/spar/internal/disk"
	"github.com/spar/spar/internal/report"
)

// The files of a run folder.
const (
	ConfigFile     = "config.toml"
	ChampionFile   = "champion.json"
	MetricsFile    = "metrics.csv"
	infoFile       = "run.json" // written last at the start: a folder that has it is a run
	checkpointFile = "checkpoint.gz"
	copiesFolder   = "inputs"
	stagesFolder   = "stages"
)

// StudyFile marks a folder of many runs.
const StudyFile = "study.json"

var ownFiles = []string{ConfigFile, ChampionFile, MetricsFile, infoFile, checkpointFile, copiesFolder, stagesFolder, report.File}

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
	lock io.Closer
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

// Create claims a folder for a new run. It refuses one in which it would overwrite anything but the
// remains of a run that was killed before it began.
func Create(dir string, info Info) (*Folder, error) {
	info.Format, info.Version, info.Program = format, Version(), Program()
	info.Platform = fmt.Sprintf("%s/%s, %s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.Version(), runtime.NumCPU())
	f := &Folder{Dir: dir, Info: info}
	if f.has(StudyFile) {
		return nil, fmt.Errorf("folder %q already holds a study: choose another", dir)
	}
	if err := disk.Vacant(dir, ownFiles...); err != nil && !f.has(disk.LockFile) && !f.has(infoFile) {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if err := f.claim(); err != nil {
		return nil, err
	}
	if f.has(infoFile) || f.has(ChampionFile) || f.has(checkpointFile) {
		return nil, errors.Join(fmt.Errorf("folder %q already holds a run: resume it, or choose another", dir), f.Close())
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
	return f, f.claim()
}

// ReadInfo reads the run.json of a run, which may be going on.
func ReadInfo(dir string) (info Info, err error) {
	defer func() {
		if f := (Folder{Dir: dir}); err != nil && info.Format <= format && f.has(checkpointFile) {
			err = fmt.Errorf("%w; to run it again, give --config %s to a new run", err, f.path(ConfigFile))
		}
	}()
	err = disk.ReadJSON(filepath.Join(dir, infoFile), &info)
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

func (f *Folder) claim() (err error) {
	f.lock, err = disk.Claim(f.Dir)
	return err
}

// Close lets other processes use the folder.
func (f *Folder) Close() error { return f.lock.Close() }

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, name) }

func (f *Folder) has(name string) bool { return disk.Has(f.path(name)) }

func (f *Folder) write(name string, data []byte) error { return disk.Write(f.path(name), data) }

func (f *Folder) writeInfo() error { return disk.WriteJSON(f.path(infoFile), f.Info) }
