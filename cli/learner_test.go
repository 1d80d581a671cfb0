package cli_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spar/spar/cli"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// idler is a learner that learns nothing, and makes the mistake that it is told to.
type idler struct {
	learn.Settings
	Mistake string `toml:"mistake" flag:"make a MISTAKE"`
	Hidden  []int  `toml:"hidden" flag:"add a layer of N"`
	Loud    bool   `toml:"loud" flag:"be loud"`
}

type idle struct {
	task    *learn.Task
	mistake string
	Best    *models.Model
}

func (i *idler) Start(_ context.Context, task *learn.Task) (learn.State, learn.Plan, error) {
	if i.Mistake == "state" {
		return nil, learn.Plan{Games: 2}, nil
	}
	best, err := task.NewMLP(nil, models.Tanh)
	return &idle{task: task, mistake: i.Mistake, Best: best}, learn.Plan{Games: 2}, err
}

func (i *idle) Step(ctx context.Context) (learn.Report, error) {
	report, candidates := learn.Report{Leader: i.Best}, []*models.Model{i.Best}
	switch i.mistake {
	case "candidate":
		candidates[0] = nil
	case "leader":
		report.Leader = nil
	case "twice":
		report.Metrics = []learn.Metric{{Name: "a"}, {Name: "a"}}
	case "column":
		report.Metrics = []learn.Metric{{Name: "wins"}}
	case "late":
		report.Metrics = make([]learn.Metric, i.task.Step)
	}
	_, err := i.task.Play(ctx, candidates, 2)
	return report, err
}

func (i *idle) Finalists(context.Context) ([]*models.Model, error) {
	return []*models.Model{i.Best}, nil
}

func runWith(t *testing.T, name string, learner learn.Learner, args ...string) (status int, output string) {
	var out strings.Builder
	status = cli.Run(t.Context(), append([]string{"spar"}, args...),
		cli.Games(othello.Game), cli.Learner(name, "", learner), cli.Streams(nil, &out, &out))
	return status, out.String()
}

func runIdler(t *testing.T, flags string) (dir string, status int, output string) {
	dir = filepath.Join(t.TempDir(), "run")
	args := append(strings.Fields("idle "+flags+" othello --budget 4 --depth 1 --inputs features --workers 1 --out"), dir)
	status, output = runWith(t, "idle", &idler{Settings: learn.Defaults()}, args...)
	return dir, status, output
}

func TestALearnersFlagsSetListsOfNumbersAndSwitches(t *testing.T) {
	dir, status, output := runIdler(t, "--hidden 3 --hidden 4 --loud")
	if status != 0 {
		t.Fatal(output)
	}
	config := string(must.Get(os.ReadFile(filepath.Join(dir, "config.toml"))))
	if !strings.Contains(config, "hidden = [3, 4]") || !strings.Contains(config, "loud = true") {
		t.Errorf("the config is %s", config)
	}
}

func TestALearnersFaultComesWithNoAdviceToResume(t *testing.T) {
	for mistake, want := range map[string]string{
		"state":     "state must be a pointer",
		"candidate": "candidate 1 of 1 is nil",
		"leader":    "no leader",
		"twice":     `two metrics are named "a"`,
		"column":    "a column that every run has",
		"late":      "the same at every step",
	} {
		dir, status, output := runIdler(t, "--mistake "+mistake)
		if status != 1 || !strings.Contains(output, want) || strings.Contains(output, "resume") {
			t.Errorf("%s: status %d: %s", mistake, status, output)
		}
		if _, err := os.Stat(dir); mistake == "state" && err == nil {
			t.Error("a folder was made for a run that cannot start")
		}
	}
}

func TestALearnerThatCannotBeACommandIsRefused(t *testing.T) {
	refused := func(name string, learner learn.Learner, want string) {
		if status, output := runWith(t, name, learner, "--help"); status != 1 || !strings.Contains(output, want) {
			t.Errorf("%q: status %d, want %q in: %s", name, status, want, output)
		}
	}
	for _, name := range []string{"", "a b", "a:b", "-a", "match", "help"} {
		refused(name, &idler{}, "cannot be named")
	}
	refused("idle", nil, "not nil")
	refused("idle", &struct {
		idler
		X int `toml:"workers" flag:"N"`
	}{}, "its own --workers")
	refused("idle", &struct {
		idler
		X int `toml:"help" flag:"N"`
	}{}, "its own --help")
	refused("idle", &struct {
		idler
		X int `toml:"games" flag:"N"`
	}{}, "compare has its own --games")
}

func TestALearnerIsOfferedAsAnEntrant(t *testing.T) {
	if _, output := runWith(t, "idle", &idler{}, "--complete", "compare", "--entrant", "id"); output != "idle\n" {
		t.Errorf("it offers %q", output)
	}
}
