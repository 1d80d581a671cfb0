package runs

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/papers/teacher"
	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

var env = learn.Env{Game: othello.Game, Workers: 2}

// resolve lays some TOML over a learner's default recipe.
func resolve(learner, text string) (*config.Run, error) {
	layer, err := settings.Read(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return config.Resolve(context.Background(), must.Get(teacher.Learners().Find(learner)), recipes.Default, env, config.Source{Layer: layer})
}

func TestASettingThatARunLacksIsOffWhateverTheRecipeSays(t *testing.T) {
	dir := t.TempDir()
	folder := must.Get(Create(dir, must.Get(resolve("evolve", "")), env))
	older := regexp.MustCompile(`(?m)^perturb = .*`).ReplaceAll(read(folder, ConfigFile), nil)
	must.Do(folder.write(ConfigFile, older))
	must.Do(folder.Close())

	folder = must.Get(Open(dir, recipes.BuiltIn(), nil))
	defer folder.Close()
	if s, _ := folder.Config.Settings.(*neat.Settings); s.Perturb != 0 || s.Crossover == 0 {
		t.Errorf("perturb is %v, and crossover %v", s.Perturb, s.Crossover)
	}
}

func TestANewRunReadsItsRecordsOnceAndLeavesItsSettingsAlone(t *testing.T) {
	games := filepath.Join(t.TempDir(), "games.txt")
	must.Do(os.WriteFile(games, []byte("e6f4e3f6g5d6e7f5c5\n"), 0o600))
	resolved := must.Get(resolve("train", "budget=10\ndepth=1\nmodel='linear'\npretrain=['"+games+"']"))
	before := string(must.Get(resolved.Text("")))
	prepared := must.Get(resolved.Prepare(t.Context(), env))
	folder := must.Get(Create(t.TempDir(), resolved, env))
	defer folder.Close()
	folder.Prepared = prepared
	must.Do(os.Remove(games))
	must.Do(os.WriteFile(folder.path("inputs/1-games.txt"), []byte("no games"), 0o600))

	must.Get(folder.Run(t.Context(), env, func(Status) {
		if now := string(must.Get(folder.Config.Text(""))); now != before {
			t.Errorf("its settings became %s", now)
		}
	}))
}
