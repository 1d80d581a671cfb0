package runs

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
)

// Snapshot is a run as it was last saved. Its Summary is nil until the run is finished.
type Snapshot struct {
	Dir  string
	Info Info
	checkpoint
}

// Read reads a run, which may be going on.
func Read(dir string) (s *Snapshot, err error) {
	s = &Snapshot{Dir: dir}
	if s.Info, err = ReadInfo(dir); err != nil {
		return nil, err
	}
	s.checkpoint, err = readCheckpoint(filepath.Join(dir, checkpointFile))
	return s, err
}

// Setting returns the value of one of the run's settings.
func (s *Snapshot) Setting(key string) string {
	if i := slices.IndexFunc(s.Settings, func(s settings.Setting) bool { return s.Key == key }); i >= 0 {
		return s.Settings[i].Value
	}
	return ""
}

// Shared returns the run's settings that every learner has.
func (s *Snapshot) Shared() *learn.Settings {
	return config.ReadShared(filepath.Join(s.Dir, ConfigFile))
}

// Comparable returns the settings with a checksum for the number of each copied file, so that they
// are equal to another run's only if the files are. A run with a limit of time has the lengths that it was given.
func (s *Snapshot) Comparable() []settings.Setting {
	list := slices.Clone(s.Settings)
	for i, setting := range list {
		if length, isTimed := s.Info.Timed[setting.Key]; isTimed {
			list[i].Value = strconv.FormatFloat(length, 'f', -1, 64)
		}
	}
	copies, _ := os.ReadDir(filepath.Join(s.Dir, copiesFolder)) // most runs have none
	for _, file := range copies {
		name := copiesFolder + "/" + file.Name()
		data, _ := os.ReadFile(filepath.Join(s.Dir, name))
		for i := range list {
			list[i].Value = strings.ReplaceAll(list[i].Value, name, config.CopyPrefix.ReplaceAllString(name, fmt.Sprintf("%08x-", crc32.ChecksumIEEE(data))))
		}
	}
	return list
}

// Metric returns one of the learner's own metrics at a row, or NaN if there is no such metric.
func (s *Snapshot) Metric(name string, row measure.Row) float64 {
	if i := slices.Index(s.Columns, name); i >= 0 {
		return row.Values[i]
	}
	return math.NaN()
}

// Champion returns the path of a finished run's agent file.
func (s *Snapshot) Champion() string { return filepath.Join(s.Dir, ChampionFile) }

// ReadChampion returns the champion of a finished run, as its checkpoint has it.
func (s *Snapshot) ReadChampion(game *games.Game) (*agents.Agent, error) {
	return agents.Read(game, bytes.NewReader(s.checkpoint.Champion))
}

// Command returns the command that repeats the run.
func (s *Snapshot) Command() string { return repeatCommand(s.Info, filepath.Join(s.Dir, ConfigFile)) }

// TestOpenings is the word for the openings that some runs are measured on. They are unseen only if they are to all.
func TestOpenings(all []*Snapshot) string {
	shared := checkpoint{SawUnseen: slices.ContainsFunc(all, func(s *Snapshot) bool { return s.SawUnseen })}
	return shared.TestOpenings()
}
