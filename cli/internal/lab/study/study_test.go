package study

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func begin(t *testing.T) *Lab {
	lab := must.Get(Create(filepath.Join(t.TempDir(), "study"), Plan{Name: "test", Game: "othello"}, Tools{
		Env:      learn.Env{Game: othello.Game},
		Learners: recipes.BuiltIn(),
		Watch:    func(int, int, string) {},
	}))
	t.Cleanup(func() { must.Do(lab.Close()) })
	short := runs.Source{Layer: settings.Layer{"generations": 2, "population": 4, "trials": 2, "depth": 1}}
	config := must.Get(runs.Resolve(t.Context(), lab.Learners[0], recipes.Default, lab.Env, short))
	for _, name := range []string{"first", "second"} {
		must.Do(lab.Prepare(name, config))
	}
	must.Do(lab.Begin())
	return lab
}

func TestAStudyWhoseFolderIsDeletedKeepsItsFinishedWork(t *testing.T) {
	for _, taken := range []bool{false, true} {
		lab := begin(t)
		home := lab.Dir
		must.Get(lab.Run(t.Context(), "first", ""))
		must.Get(Step(lab, "count", func() (int, error) { return 7, nil }))
		lab.Watch = func(int, int, string) {
			lab.Watch = func(int, int, string) {}
			must.Do(os.RemoveAll(home))
			if taken {
				must.Do(os.WriteFile(home, nil, 0o600))
			}
		}
		_, err := lab.Run(t.Context(), "second", "")
		err = errors.Join(err, lab.Restore())
		if taken != errors.Is(err, runs.ErrMoved) || taken != (err != nil) || taken != (lab.Dir != home) {
			t.Fatalf("it is in %s, with the error %v", lab.Dir, err)
		}
		saved := must.Get(Read(lab.Dir))
		must.Get(saved.Run(t.Context(), "first", ""))
		if count, err := Step[int](saved, "count", nil); count != 7 || !files.Has(filepath.Join(saved.RunDir("second"), "checkpoint.gz")) {
			t.Errorf("its step gives %d and %v, or its last run is not saved", count, err)
		}
	}
}

func TestGamesWithoutTranscriptsAreReadBackButNotAnEmptyList(t *testing.T) {
	lab := begin(t)
	must.Get(Step(lab, "games", func() (arena.Outcomes, error) { return arena.Outcomes{{Sign: 1}}, nil }))
	must.Get(Step[arena.Outcomes](lab, "games", nil))
	for _, text := range []string{"null", "[]", "[null]", "[{}]"} {
		must.Do(files.Write(filepath.Join(lab.Dir, stepsFolder, "games.json"), []byte(text)))
		_, err := Step[arena.Outcomes](lab, "games", nil)
		must.Fail(t, err, "games.json is damaged")
	}
}
