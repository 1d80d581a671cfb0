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
)

func TestARunWhoseFolderIsDeletedEndsWithTheSameChampion(t *testing.T) {
	straight, s := begin(t)
	must.Get(run(t, straight, s, nil))
	for _, taken := range []bool{false, true} {
		folder, s := begin(t)
		home := folder.Dir
		must.Get(folder.Run(t.Context(), s, learn.Env{Game: othello.Game}, func(status Status) {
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
	config := "budget=200\nround-games=10\nmodel='linear'\nopponents=['recipe:default']\nopenings=['" + openings + "']"
	method, info := must.Get(configured("train", config)), Info{Game: "othello", Learner: "train"}
	folder := must.Get(Ensure(dir, info, method, nil))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := folder.Run(ctx, method, learn.Env{Game: othello.Game}, func(Status) {
		must.Do(os.RemoveAll(dir))
		interrupt()
	})
	must.Do(folder.Close())
	if !errors.Is(err, context.Canceled) || !folder.has("stages/default/"+checkpointFile) {
		t.Fatalf("it stopped with %v, or without its stage", err)
	}
	folder = must.Get(Open(dir))
	defer folder.Close()
	must.Do(folder.Load(method, nil))
	must.Get(folder.Run(t.Context(), method, learn.Env{Game: othello.Game}, func(Status) {}))
}
