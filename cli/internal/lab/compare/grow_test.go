package compare

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
)

// finishedStudy returns a claimed comparison of two entrants over two seeds, with its result.
func finishedStudy(t *testing.T) (*study.Lab, *Result) {
	t.Parallel()
	return studyAt(t, 40)
}

func studyAt(t *testing.T, budget int) (*study.Lab, *Result) {
	short := config.Source{Layer: settings.Layer{"population": 4, "trials": 2, "budget": budget, "depth": 1}}
	setup := must.Get(Request{Entrants: []string{"evolve", "cmaes"}, Shared: []config.Source{short}, Seeds: 2, Games: 2}.Check(t.Context(), tools))
	lab := must.Get(study.Create(filepath.Join(t.TempDir(), "study"), setup.Plan, tools))
	t.Cleanup(func() { must.Do(lab.Close()) })
	lab.Watch = func(int, int, string) {}
	must.Do(setup.Prepare(t.Context(), lab))
	must.Do(lab.Begin())
	return lab, must.Get(Run(t.Context(), lab))
}

func grow(t *testing.T, lab *study.Lab, g Growth) {
	must.Do(must.Get(g.Check(t.Context(), lab)).Grow(t.Context(), lab))
}

// reportOf reads a study afresh, as the command report does.
func reportOf(t *testing.T, dir string) *Result {
	lab := must.Get(study.Read(dir))
	lab.Tools = tools
	return must.Get(Run(t.Context(), lab))
}

func sameResults(t *testing.T, when string, got, want *Result) {
	t.Helper()
	if !reflect.DeepEqual(got.Standings, want.Standings) || !reflect.DeepEqual(got.Differences, want.Differences) {
		t.Errorf("%s, the standings are %v and the differences %v", when, got.Standings, got.Differences)
	}
}

func TestMistypedSeedsLeaveTheResultsAndCanBeTakenBack(t *testing.T) {
	lab, want := finishedStudy(t)
	page := must.Get(os.ReadFile(filepath.Join(lab.Dir, "report.html")))
	grow(t, lab, Growth{Seeds: 9})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	lab.Watch = func(_, _ int, note string) {
		if note == "evolve, seed 4" {
			interrupt()
		}
	}
	if _, err := Run(ctx, lab); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted extension ends with %v", err)
	}
	if !bytes.Equal(must.Get(os.ReadFile(filepath.Join(lab.Dir, "report.html"))), page) {
		t.Error("the unfinished extension has replaced the report")
	}
	meanwhile := reportOf(t, lab.Dir)
	sameResults(t, "during the extension", meanwhile, want)
	if len(meanwhile.Pending) != 1 || len(meanwhile.Extensions) != 0 {
		t.Errorf("the report includes %v, and waits for %v", meanwhile.Extensions, meanwhile.Pending)
	}

	grow(t, lab, Growth{Seeds: 2})
	cut := must.Get(Run(t.Context(), lab))
	sameResults(t, "after the cut", cut, want)
	if !strings.Contains(cut.Method, "raising the seeds from 2 to 9, then cutting the seeds from 9 to 2") {
		t.Errorf("the method is %s", cut.Method)
	}
}

func TestALargerBudgetGivesWhatALongerComparisonDoesThoughInterrupted(t *testing.T) {
	lab, before := finishedStudy(t)
	grow(t, lab, Growth{Budget: 400})
	sameResults(t, "before any run is lengthened", reportOf(t, lab.Dir), before)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	lab.Watch = func(_, _ int, note string) {
		if note == "evolve, seed 2" {
			interrupt()
		}
	}
	if _, err := Run(ctx, lab); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted extension ends with %v", err)
	}
	meanwhile := reportOf(t, lab.Dir)
	sameResults(t, "during the extension", meanwhile, before)
	if played := meanwhile.Entrants[0].GamesPlayed; played != before.Entrants[0].GamesPlayed || len(meanwhile.Pending) != 1 {
		t.Errorf("the report has runs of %v games, and waits for %v", played, meanwhile.Pending)
	}

	lab.Env.Workers = 3
	grow(t, lab, Growth{Budget: 400})
	got := must.Get(Run(t.Context(), lab))
	whole, want := studyAt(t, 400)
	sameResults(t, "at the end", got, want)
	for _, name := range runNames(lab.Plan) {
		champion := func(l *study.Lab) []byte {
			return must.Get(os.ReadFile(filepath.Join(l.RunDir(name), runs.ChampionFile)))
		}
		if !bytes.Equal(champion(lab), champion(whole)) {
			t.Errorf("%s has another champion than a run that began with the budget", name)
		}
	}
	if len(got.Extensions) != 1 || !strings.Contains(got.Method, "was up to 400 games") {
		t.Errorf("it has the extensions %v, and the method %s", got.Extensions, got.Method)
	}
}

func TestAnAddedEntrantThatFailsIsLeftOutUntilItWorks(t *testing.T) {
	lab, want := finishedStudy(t)
	grow(t, lab, Growth{Entrants: []string{"late=evolve"}})
	obstacle := filepath.Join(lab.RunDir(runName(2, lab.Seed+1)), runs.FrontFile)
	must.Do(os.WriteFile(obstacle, nil, 0o600))
	for when, got := range map[string]*Result{"when resumed": must.Get(Run(t.Context(), lab)), "in a report": reportOf(t, lab.Dir)} {
		sameResults(t, when, got, want)
		if len(got.LeftOut) != 1 || got.LeftOut[0].Name != "late" || !strings.Contains(got.LeftOut[0].Reason, "move it away") {
			t.Errorf("%s, it leaves out %v", when, got.LeftOut)
		}
	}

	must.Do(lab.Close())
	must.Do(os.Remove(obstacle))
	must.Do(lab.Claim())
	must.Get(Run(t.Context(), lab))
	if got := reportOf(t, lab.Dir); len(got.LeftOut) > 0 || len(got.Standings) != len(want.Standings)+lab.Seeds {
		t.Errorf("once it works, the report leaves out %v, with %d standings", got.LeftOut, len(got.Standings))
	}
}

func TestAStudyOfFormat2SaysThatItWasExtended(t *testing.T) {
	lab, want := finishedStudy(t)
	old := lab.Plan
	old.Format, old.Command = 2, "spar compare othello --seeds 2\nspar resume study --entrant cmaes"
	must.Do(files.WriteJSON(filepath.Join(lab.Dir, runs.StudyFile), old))
	got := reportOf(t, lab.Dir)
	sameResults(t, "in format 2", got, want)
	if len(got.Extensions) != 1 || !strings.Contains(got.Method, "by adding seeds or entrants") {
		t.Errorf("it has the extensions %v, and the method %s", got.Extensions, got.Method)
	}
}
