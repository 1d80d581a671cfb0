package promises

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/cli"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
)

// answer has the keys that these tests read, of any command's JSON.
type answer struct {
	Static      float64
	GamesPlayed int `json:"games_played"`
	Games       int
	Entrants    []struct{ Score float64 }
}

func spar(t *testing.T, args string) (a answer) {
	t.Helper()
	var out, said bytes.Buffer
	all := cli.Games(append([]*games.Game{othello.Game, checkers.Game, kalah.Game}, hex.Games...)...)
	if cli.Run(t.Context(), strings.Fields("spar "+args+" --json"), all, cli.Streams(nil, &out, &said)) != 0 {
		t.Fatalf("%s: %s", args, &said)
	}
	must.Do(json.Unmarshal(out.Bytes(), &a))
	return a
}

func read(path ...string) []byte { return must.Get(os.ReadFile(filepath.Join(path...))) }

// TestWhatEachFormatStoredOpensWhole reads files that are never made again. A new format adds a folder.
func TestWhatEachFormatStoredOpensWhole(t *testing.T) {
	formats := must.Get(filepath.Glob("testdata/format-*"))
	if len(formats) == 0 {
		t.Fatal("the stored files are gone")
	}
	for _, format := range formats {
		t.Run(filepath.Base(format), func(t *testing.T) {
			dir := t.TempDir()
			must.Do(os.CopyFS(dir, os.DirFS(format)))
			t.Chdir(dir)
			var values map[string]float64
			must.Do(json.Unmarshal(read("values.json"), &values))
			for run, value := range values {
				checkRun(t, run, value)
			}
			if played := spar(t, "match othello wpc,book=book.json random --openings start --games 2"); played.Games != 2 {
				t.Errorf("with the book it played %d games", played.Games)
			}
			for _, experiment := range must.Get(filepath.Glob("experiments/*")) {
				checkExperiment(t, experiment)
			}
			results := read("study", "results.csv")
			must.Do(os.Remove("study/results.csv"))
			if len(spar(t, "resume study").Entrants) != 2 || !bytes.Equal(read("study", "results.csv"), results) {
				t.Errorf("the study's results are now %s", read("study", "results.csv"))
			}
		})
	}
}

// checkRun has a run's champion value a position, as stored and as its checkpoint gives it back, and then extends the run.
func checkRun(t *testing.T, run string, value float64) {
	metrics, games := read(run, "metrics.csv"), 0
	for range 2 {
		if got := spar(t, "analyze othello --moves f5d6c3 "+run).Static; math.Abs(got-value) > 1e-6 {
			t.Errorf("%s gives %v, and once gave %v", run, got, value)
		}
		must.Do(os.Remove(filepath.Join(run, "champion.json")))
		games = spar(t, "resume "+run).GamesPlayed
	}
	if extended := spar(t, "resume --budget 200 "+run).GamesPlayed; extended <= games {
		t.Errorf("%s went from %d games to %d", run, games, extended)
	}
	// A run from the start would have taken other times.
	for _, row := range strings.Split(string(metrics), "\n")[1:3] {
		if totals := strings.Join(strings.Split(row, ",")[:3], ","); !bytes.Contains(read(run, "metrics.csv"), []byte(totals)) {
			t.Errorf("%s has lost the row %s", run, row)
		}
	}
}

// checkExperiment has an experiment's report drawn from its steps alone, with every figure that it once had.
func checkExperiment(t *testing.T, dir string) {
	measured := func(file string) (figures [][2]string) {
		for _, row := range must.Get(csv.NewReader(bytes.NewReader(read(dir, file))).ReadAll()) {
			figures = append(figures, [2]string{row[0], row[2]})
		}
		return figures
	}
	spar(t, "report "+dir)
	now := measured("report/figures.csv")
	for _, figure := range measured("figures.csv") {
		if !slices.Contains(now, figure) {
			t.Errorf("%s has lost the figure %q", dir, figure)
		}
	}
}
