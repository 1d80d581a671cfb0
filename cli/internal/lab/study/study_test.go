package study

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/config"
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
	short := config.Source{Layer: settings.Layer{"generations": 2, "population": 4, "trials": 2, "depth": 1}}
	resolved := must.Get(config.Resolve(t.Context(), lab.Learners[0], recipes.Default, lab.Env, short))
	for _, name := range []string{"first", "second"} {
		must.Do(lab.Prepare(name, resolved))
	}
	must.Do(lab.Begin())
	return lab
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

func TestAStudyWhoseFolderIsDeletedSavesTheRunInHandAndStops(t *testing.T) {
	t.Chdir(t.TempDir())
	lab := begin(t)
	lab.Watch = func(int, int, string) { must.Do(os.RemoveAll(lab.Dir)) }
	_, err := lab.Run(t.Context(), "first", "")
	rescued, ok := errors.AsType[runs.Rescued](err)
	if !ok || len(must.Get(runs.Read(rescued.Dir)).Rows) == 0 {
		t.Fatalf("it stopped with %v, or saved nothing", err)
	}
	if err := Store(lab, "count", 7); !errors.Is(err, files.ErrDeleted) || files.Has(lab.Dir) {
		t.Errorf("a later step gives %v, or makes the folder again", err)
	}
}
