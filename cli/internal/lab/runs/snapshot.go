package runs

import (
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/stats"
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
func (s *Snapshot) Shared() *learn.Settings { return readShared(filepath.Join(s.Dir, ConfigFile)) }

var copyName = regexp.MustCompile(copiesFolder + `/\d+-`)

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
			list[i].Value = strings.ReplaceAll(list[i].Value, name, copyName.ReplaceAllString(name, fmt.Sprintf("%08x-", crc32.ChecksumIEEE(data))))
		}
	}
	return list
}

// Metric returns one of the learner's own metrics at a row, or NaN if there is no such metric.
func (s *Snapshot) Metric(name string, row Row) float64 {
	if i := slices.Index(s.Columns, name); i >= 0 {
		return row.Values[i]
	}
	return math.NaN()
}

// Champion returns the path of a finished run's agent file.
func (s *Snapshot) Champion() string { return filepath.Join(s.Dir, ChampionFile) }

// Curve returns the leader's held-out score against the games played.
func (s *Snapshot) Curve(name string) report.Series {
	return s.curve(name, func(row Row) float64 { return float64(row.Games) })
}

func (s *Snapshot) curve(name string, x func(Row) float64) report.Series {
	curve := report.Series{Name: name}
	for _, row := range s.Rows {
		if row.HeldOut != nil {
			curve.Points = append(curve.Points, report.Point{X: x(row), Estimate: *row.HeldOut})
		}
	}
	return curve
}

// MeanCurve returns the mean, with its interval, of the curves of runs that differ only in their seeds.
func MeanCurve(name string, seeds []report.Series) report.Series {
	if len(seeds) == 1 {
		return report.Series{Name: name, Points: seeds[0].Points}
	}
	mean := report.Series{Name: name}
	for i := 0; len(seeds) > 0; i++ {
		var xs, values []float64
		var samples []arena.Estimate
		for _, curve := range seeds {
			if i == len(curve.Points) {
				return mean
			}
			xs, values = append(xs, curve.Points[i].X), append(values, curve.Points[i].Value)
			samples = append(samples, curve.Points[i].Estimate)
		}
		e := stats.Across(samples)
		if slices.Min(values) >= 0 && slices.Max(values) <= 1 {
			e = stats.Share(samples)
		}
		mean.Points = append(mean.Points, report.Point{X: stats.Mean(xs).Value, Estimate: e})
	}
	return mean
}

// Differences lists the settings that are not the same in all of some runs, leaving out those that
// only one learner among several has.
func Differences(names []string, each [][]settings.Setting) *report.Table {
	t, seen := report.NewTable(append([]string{"setting"}, names...)...), map[string]bool{}
	for _, setting := range slices.Concat(each...) {
		if seen[setting.Key] {
			continue
		}
		seen[setting.Key] = true
		row, differs := make([]report.Cell, len(each)), false
		for i, list := range each {
			if at := slices.IndexFunc(list, func(s settings.Setting) bool { return s.Key == setting.Key }); at >= 0 {
				row[i], differs = report.Text(list[at].Value), differs || list[at].Value != setting.Value
			} else {
				differs = differs || setting.IsLength && setting.Value != "0"
			}
		}
		if differs {
			t.Add(append([]report.Cell{report.Text(setting.Key)}, row...)...)
		}
	}
	return t
}
