package runs

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func TestARunWhoseFolderIsDeletedIsSavedInAnotherAndGoesOnToTheSameChampion(t *testing.T) {
	t.Chdir(t.TempDir())
	straight := begin(t)
	must.Get(run(t, straight, nil))
	folder := begin(t)
	home := folder.Dir
	_, err := folder.Run(t.Context(), learn.Env{Game: othello.Game}, func(status Status) {
		if status.Step == 3 {
			must.Do(os.RemoveAll(home))
			must.Do(os.Mkdir(home, 0o700)) // as other work would
		}
	})
	must.Fail(t, err, "the run is saved in "+filepath.Join("runs", "othello-evolve-saved-1"))
	if written := must.Get(os.ReadDir(home)); len(written) > 0 {
		t.Errorf("it wrote %v in a folder that is not its own", written)
	}
	if rows := must.Get(Read(folder.Dir)).Rows; len(rows) < 4 {
		t.Errorf("only %d steps are saved", len(rows))
	}
	must.Do(folder.Close())
	saved := must.Get(Open(folder.Dir, recipes.BuiltIn(), nil))
	defer saved.Close()
	must.Get(run(t, saved, nil))
	if !bytes.Equal(read(saved, ChampionFile), read(straight, ChampionFile)) {
		t.Error("it has another champion")
	}
}

func TestASavedRunNamesTheCopiesThatItHasLost(t *testing.T) {
	t.Chdir(t.TempDir())
	must.Do(os.WriteFile("openings.txt", []byte("f5d6\n"), 0o600))
	config := "hold-out=false\ngenerations=2\npopulation=4\ntrials=2\ndepth=1\nopenings=['openings.txt']"
	folder := must.Get(Create("run", must.Get(resolve("evolve", config)), env))
	defer folder.Close()
	_, err := folder.Run(t.Context(), env, func(Status) { must.Do(os.RemoveAll("run")) })
	must.Fail(t, err, "needs a new copy of "+filepath.Join(folder.Dir, "inputs", "1-openings.txt"))
}

func TestOnlyTheStageInHandIsSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	config := "depth=1\nmax-plies=12\nbudget=200\nround-games=10\nmodel='linear'\nopponents=['recipe:default']"
	folder := must.Get(Create("run", must.Get(resolve("train", config)), env))
	defer folder.Close()
	_, err := folder.Run(t.Context(), env, func(Status) { must.Do(os.RemoveAll("run")) })
	must.Fail(t, err, "recipe:default: folder")
	if saved := must.Get(os.ReadDir("runs")); len(saved) != 1 || files.Has("run") {
		t.Errorf("it saved %v, or made its folder again", saved)
	}
}
