package runs

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func TestARunWhoseFolderIsDeletedEndsWithTheSameChampion(t *testing.T) {
	straight := begin(t)
	must.Get(run(t, straight, nil))
	for _, taken := range []bool{false, true} {
		folder := begin(t)
		home := folder.Dir
		must.Get(folder.Run(t.Context(), learn.Env{Game: othello.Game}, func(status Status) {
			if status.Step != 3 || folder.Dir != home {
				return
			}
			must.Do(os.RemoveAll(home))
			if taken {
				must.Do(os.WriteFile(home, nil, 0o600))
			}
		}))
		if (folder.Dir != home) != taken || !bytes.Equal(read(folder, ChampionFile), read(straight, ChampionFile)) {
			t.Errorf("it went from %s to %s, or has another champion", home, folder.Dir)
		}
		if !bytes.Equal(read(folder, ConfigFile), read(straight, ConfigFile)) {
			t.Error("its settings were not saved again")
		}
	}
}

func TestARunDeletedDuringAStageAndInterruptedGoesOn(t *testing.T) {
	dir, openings := filepath.Join(t.TempDir(), "run"), filepath.Join(t.TempDir(), "openings.txt")
	must.Do(os.WriteFile(openings, []byte("f5d6\n"), 0o600))
	config := "hold-out=false\nbudget=200\nround-games=10\nmodel='linear'\nopponents=['recipe:default']\nopenings=['" + openings + "']"
	folder := must.Get(Create(dir, must.Get(resolve("train", "depth=1\nmax-plies=12\n"+config)), env))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := folder.Run(ctx, learn.Env{Game: othello.Game}, func(Status) {
		must.Do(os.RemoveAll(dir))
		interrupt()
	})
	must.Do(folder.Close())
	if !errors.Is(err, context.Canceled) || !folder.has("stages/default/"+checkpointFile) {
		t.Fatalf("it stopped with %v, or without its stage", err)
	}
	folder = must.Get(Open(dir, recipes.BuiltIn(), nil))
	defer folder.Close()
	must.Get(folder.Run(t.Context(), learn.Env{Game: othello.Game}, func(Status) {}))
}
