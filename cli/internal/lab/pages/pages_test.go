package pages

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func TestARunHasGotWorseOnlyIfItsEndIsClearlyBelowItsPeak(t *testing.T) {
	curve := func(scores ...float64) (rows []measure.Row) {
		for i, score := range scores {
			rows = append(rows, measure.Row{Games: 100 * (i + 1), HeldOut: &arena.Estimate{Value: score, Low: score - 0.05, High: score + 0.05}})
		}
		return rows
	}
	if d := measure.DeclineOf(curve(0.2, 0.4, 0.35)); d != nil {
		t.Errorf("a dip within the intervals is %+v", d)
	}
	notes := Notes(&measure.Summary{Decline: measure.DeclineOf(curve(0.2, 0.4, 0.13))}, runs.Info{})
	if len(notes) != 1 || !strings.Contains(notes[0], "got worse: its leader scored 0.40 after 200 games, and 0.13 in the end") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestAMemberOfTheFrontIsCalledWhatItsIntervalShows(t *testing.T) {
	for want, record := range map[string]measure.Record{
		"is stronger":           {Score: 0.6, ScoreLow: 0.55, ScoreHigh: 0.65},
		"is about as strong":    {Score: 0.52, ScoreLow: 0.47, ScoreHigh: 0.57},
		"is nearly as strong: ": {Score: 0.46, ScoreLow: 0.44, ScoreHigh: 0.48},
	} {
		front := &measure.Front{NearlyAsStrong: &measure.Member{AgainstChampion: record}}
		if verdict := FrontVerdict(front, ""); !strings.Contains(verdict, want) {
			t.Errorf("%+v: %s", record, verdict)
		}
	}
}

func finishedRun(t testing.TB, layer settings.Layer) (dir string) {
	env := learn.Env{Game: othello.Game}
	evolve := must.Get(recipes.BuiltIn().Find("evolve"))
	resolved := must.Get(config.Resolve(t.Context(), evolve, recipes.Default, env, config.Source{Layer: layer}))
	folder := must.Get(runs.Create(t.TempDir(), resolved, env))
	defer folder.Close()
	folder.Report = Save
	must.Get(folder.Run(t.Context(), env, func(runs.Status) {}))
	return folder.Dir
}

func TestTheReportShowsGrowthStrengthAndInputs(t *testing.T) {
	dir := finishedRun(t, settings.Layer{"generations": 6, "population": 10, "trials": 100, "depth": 1, "add-node": 1.0, "averaging": 0})
	for _, plot := range []string{"nodes", "links", "strength", "inputs", "network"} {
		if !files.Has(filepath.Join(dir, report.Folder, plot+".svg")) {
			t.Errorf("there is no plot of %s", plot)
		}
	}
}

// FuzzReport wants any checkpoint with a right checksum to be refused, or to give a report.
func FuzzReport(f *testing.F) {
	dir := finishedRun(f, settings.Layer{"generations": 2, "population": 6, "trials": 2, "depth": 1})
	info, checkpoint := must.Get(os.ReadFile(filepath.Join(dir, "run.json"))), must.Get(os.ReadFile(filepath.Join(dir, "checkpoint.gz")))
	f.Add(must.Get(io.ReadAll(must.Get(gzip.NewReader(bytes.NewReader(checkpoint))))))
	f.Fuzz(func(t *testing.T, data []byte) {
		var file bytes.Buffer
		zipped := must.Get(gzip.NewWriterLevel(&file, gzip.NoCompression))
		must.Get(zipped.Write(data))
		must.Do(zipped.Close())
		dir := t.TempDir()
		must.Do(os.WriteFile(filepath.Join(dir, "run.json"), info, 0o600))
		must.Do(os.WriteFile(filepath.Join(dir, "checkpoint.gz"), file.Bytes(), 0o600))
		run, err := runs.Read(dir)
		if err != nil {
			return
		}
		if page, err := Run(run, othello.Game); err == nil && page == nil {
			t.Fatal("there is no report")
		}
	})
}
