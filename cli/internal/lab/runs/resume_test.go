package runs

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
)

// sitting is one process's work on the run in a folder, with the settings as TOML. It is stopped
// the given time that it tells its status, which it does after each step and each part of a match.
func sitting(t *testing.T, dir, learner, config string, stopAt int, venue *fuse) (*measure.Summary, error) {
	folder := must.Get(Ensure(dir, must.Get(resolve(learner, config)), env))
	defer func() { must.Do(folder.Close()) }()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	return folder.Run(ctx, learn.Env{Game: othello.Game, Workers: 2, Venue: venue}, func(Status) {
		stopAt--
		if stopAt == 0 {
			stop()
		}
	})
}

const never = 1e9

// ending is what a finished run has to show, less its CPU time.
func ending(dir string) checkpoint {
	c := must.Get(readCheckpoint(filepath.Join(dir, checkpointFile)))
	for i := range c.Rows {
		c.Rows[i].CPUSeconds = 0
		c.Rows[i].Values = slices.DeleteFunc(c.Rows[i].Values, math.IsNaN) // which equals nothing
	}
	return checkpoint{Rows: c.Rows, Fitness: c.Fitness, Summary: c.Summary, Champion: c.Champion, FrontFiles: c.FrontFiles}
}

func TestEveryKindOfRunEndsTheSameWhereverItIsStopped(t *testing.T) {
	// These budgets are for two steps of play, and leave the play-off enough games for two rounds.
	const (
		evolving = "depth = 1\nbudget = 390\ntrials = 6\n"
		training = "depth = 1\nbudget = 330\nround-games = 100\n"
	)
	inputs := t.TempDir()
	games, graph, linear := filepath.Join(inputs, "games.txt"), filepath.Join(inputs, "graph"), filepath.Join(inputs, "linear")
	must.Do(os.WriteFile(games, []byte("e6f4e3f6g5d6e7f5c5\n"), 0o600))
	must.Get(sitting(t, graph, "evolve", evolving+"population = 10", never, &fuse{calls: never}))
	must.Get(sitting(t, linear, "train", training+"model = 'linear'", never, &fuse{calls: never}))
	const teacher = "teacher-features = ['corners']\nteacher-weights = [1]\nteacher-states = 100\nteacher-epochs = 2\n"
	const fame = "opponents = ['self', 'fame', 'wpc']\nfame-every = 1\n"

	for name, test := range map[string]struct{ learner, config string }{
		"nsga2":       {"evolve", evolving + "population = 10\naveraging = 2\nadd-node = 0.5"},
		"species":     {"evolve", evolving + "population = 20\nselection = 'species'"},
		"islands":     {"evolve", evolving + fame + "population = 5\nislands = 2\nmigrate-every = 1"},
		"graph init":  {"evolve", evolving + "population = 10\ninit = '" + graph + "'"},
		"linear init": {"train", training + "model = 'linear'\ninit = '" + linear + "'"},
		"ntuple":      {"train", training + fame + "model = 'ntuple'\ntuple-cells = 3\ntuples = 8"},
		"pretraining": {"train", training + "hidden = [4]\npretrain = ['" + games + "']"},
		"teacher":     {"train", training + teacher + "hidden = [4]"},
		"stage":       {"train", "depth = 1\nbudget = 100\nmodel = 'linear'\nopponents = ['recipe:garcia-pure']"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			straight, whole := t.TempDir(), &fuse{calls: never}
			must.Get(sitting(t, straight, test.learner, test.config, never, whole))

			// Sittings stop after one to seven parts in turn, so some stop within each phase.
			broken, parts, stops := t.TempDir(), &fuse{calls: never}, 0
			for ; stops < 200; stops++ {
				_, err := sitting(t, broken, test.learner, test.config, 1+stops%7, parts)
				if !errors.Is(err, context.Canceled) {
					must.Do(err)
					break
				}
			}
			if stops < 10 || stops == 200 {
				t.Fatalf("it stopped %d times", stops)
			}
			got, want := ending(broken), ending(straight)
			if !bytes.Equal(got.Champion, want.Champion) {
				t.Error("it ended with another champion")
			}
			got.Champion, want.Champion = nil, nil
			if !reflect.DeepEqual(got, want) {
				t.Errorf("it ended with %+v and %+v, not %+v and %+v", got, got.Summary, want, want.Summary)
			}
			// Train cannot save within a round, so it goes back to its last checkpoint as it would after a kill.
			if test.learner == "evolve" && parts.games != whole.games {
				t.Errorf("it played %d games, against %d in one go", parts.games, whole.games)
			}
		})
	}
}
