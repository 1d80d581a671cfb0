package pages

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	"github.com/spar/spar/models"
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
	if !files.Has(filepath.Join(dir, report.Folder, "picture-001.svg")) {
		t.Error("the first member of the front has no picture")
	}
}

func htmlOf(s *runs.Snapshot, opponents Opponents) string {
	return string(must.Get(must.Get(Served(s, othello.Game, opponents)).HTML()))
}

func rowsOf(page *report.Page, file string) [][]string {
	return must.Get(csv.NewReader(bytes.NewReader(must.Get(page.File(file)))).ReadAll())
}

func TestTheReportOfAFinishedRun(t *testing.T) {
	layer := settings.Layer{"generations": 2, "population": 10, "trials": 4, "depth": 1, "objectives": []string{"score", "size"}}
	s := must.Get(runs.Read(finishedRun(t, layer)))

	t.Run("links each member, and marks the champion", func(t *testing.T) {
		html := htmlOf(s, func(agent string) string { return "../?agent=" + agent })
		for _, m := range s.Summary.Front.Members {
			picture := "report/picture-" + strings.TrimSuffix(filepath.Base(m.Agent), ".json") + ".svg"
			if !strings.Contains(html, `<a href="`+picture+`">picture</a> <a href="../?agent=`+m.Agent+`">play</a>`) {
				t.Errorf("%s lacks a link", m.Agent)
			}
		}
		if marks := strings.Count(html, ">champion.json<") + strings.Count(html, "(the champion)<"); marks != 1 {
			t.Errorf("%d rows are the champion", marks)
		}
	})
	t.Run("plots costs as its table has them", func(t *testing.T) {
		s := *s
		s.Fitness = []learn.Axis{{Name: "error", Values: []float64{-0.25}}, s.Fitness[1]}
		s.Fitness[1].Values = s.Fitness[1].Values[:1]
		for _, file := range s.FrontFiles {
			file.Objectives[0] = learn.Metric{Name: "error", Value: -0.5}
		}
		page := must.Get(Run(&s, othello.Game))
		plotted, table := rowsOf(page, "front-1.csv"), rowsOf(page, "strength.csv")
		weights, errs := slices.Index(table[0], plotted[0][1]), slices.Index(table[0], plotted[0][2])
		if len(plotted) != 2+len(s.FrontFiles) || plotted[1][2] != "0.25" || weights < 0 || errs < 0 {
			t.Fatalf("the plot has %v, and the table %v", plotted, table[0])
		}
		for _, point := range plotted[2:] {
			if !slices.ContainsFunc(table, func(row []string) bool { return row[weights] == point[1] && row[errs] == "0.5" && point[2] == "0.5" }) {
				t.Errorf("%v is not in the table %v", point, table)
			}
		}
	})
	t.Run("says at once if the run has not learned", func(t *testing.T) {
		for high, hasLearned := range map[float64]bool{0.4: false, 0.9: true} {
			s.Summary.HeldOut = s.Summary.HeldOut[:2]
			s.Summary.HeldOut[1].ScoreHigh = high
			top, _, _ := strings.Cut(htmlOf(s, nil), "<h2")
			if strings.Contains(top, `class="warning">The run has not learned`) == hasLearned {
				t.Errorf("with a score of at most %v, it begins %s", high, top)
			}
		}
	})
	t.Run("does not call a genome's size its links, which are fewer", func(t *testing.T) {
		page := must.Get(Run(s, othello.Game))
		for _, file := range []string{"links.csv", "ancestry.csv"} {
			if head := rowsOf(page, file)[0]; slices.Contains(head, "links") || !slices.Contains(head, "links and biases") {
				t.Errorf("%s has %q", file, head)
			}
		}
	})
	t.Run("opens with three sentences", func(t *testing.T) {
		_, rest, _ := strings.Cut(htmlOf(s, nil), "</h1>\n<p>")
		opening, _, _ := strings.Cut(rest, "</p>")
		if !regexp.MustCompile(`^To learn othello, evolve played \d+ games[^.]*\. Its champion.* scores .*\. That is from \d+ games.*interval`).MatchString(opening) {
			t.Errorf("it opens with %s", opening)
		}
	})
}

func TestAnUnfinishedRunSaysHowFarItIsAndWhetherItGoesOn(t *testing.T) {
	s := &runs.Snapshot{Dir: t.TempDir()}
	s.Rows, s.Planned = []measure.Row{{Step: 3, Games: 300}}, 1200
	claim := must.Get(files.Claim(s.Dir, files.Layout{Marker: "run.json"}))
	if html := htmlOf(s, nil); !strings.Contains(html, "is going on. It has played 300 games, and is 25%") || !strings.Contains(html, `<progress value="0.25"`) {
		t.Errorf("while it is claimed: %s", html)
	}
	must.Do(claim.Close())
	if html := htmlOf(s, nil); !strings.Contains(html, "has stopped") || !strings.Contains(html, "spar resume ") {
		t.Errorf("afterwards: %s", html)
	}
}

func TestTablesAreDescribedWithTheirReads(t *testing.T) {
	corners := models.PlaceShape(othello.Game, []int{0}, false)
	corners.Weights = make([]float32, 3)
	model := &models.Model{Tuples: &models.Tuples{Phases: 1, Tables: []models.TupleTable{corners}}}
	if got := describeModel(model); got != "tables of 3 weights with 4 reads for each position" {
		t.Errorf("it is %q", got)
	}
}

func TestAChampionThatItsOwnShapesBeatIsSaidToNeedTraining(t *testing.T) {
	for low, isSaid := range map[float64]bool{0.45: false, 0.9: true} {
		record := measure.Record{Tally: arena.Tally{Games: 20}, ScoreLow: low}
		front := &measure.Front{Members: []measure.Member{{Size: measure.Size{Reads: 4}, AgainstChampion: record}}}
		if verdict := FrontVerdict(front, ""); strings.Contains(verdict, "too little training") != isSaid {
			t.Errorf("with a score of at least %v: %s", low, verdict)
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
