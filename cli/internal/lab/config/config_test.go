package config

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spar/spar/cli/internal/papers/teacher"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/rl/dqn"
)

var env = learn.Env{Game: othello.Game, Workers: 2}

// resolve lays some TOML over a learner's default recipe.
func resolve(learner, text string) (*Run, error) {
	layer, err := settings.Read(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return Resolve(context.Background(), must.Get(teacher.Learners().Find(learner)), recipes.Default, env, Source{Layer: layer})
}

func TestARunTakesTheShapeOfTheStageThatItStartsFrom(t *testing.T) {
	s, _ := must.Get(resolve("train", "init='recipe:league'")).Settings.(*dqn.Settings)
	if s.Model != "ntuple" || s.Depth != 1 {
		t.Errorf("its model is %s, at depth %d", s.Model, s.Depth)
	}
}

func TestOnlyASpellingOrAnInitialModelChangesTheAlgorithm(t *testing.T) {
	for text, want := range map[string]string{
		"train|":                       "dqn",
		"train|model='pattern'":        "td",
		"train|algorithm='td'":         "td",
		"train|init='recipe:strong'":   "td",
		"train|teacher-features=['x']": "garcia",
		"train|width=16":               "dqn",
		"evolve|fit-steps=5":           "lamarck",
		"evolve|fit-steps=0":           "neat",
	} {
		learner, text, _ := strings.Cut(text, "|")
		if got := must.Get(resolve(learner, text)).Algorithm; got != want {
			t.Errorf("%s with %s is %s", learner, text, got)
		}
	}
	_, err := resolve("train", "algorithm='td'\nmodel='mlp'")
	must.Fail(t, err, "asks for the algorithm dqn, and not td")
	for _, algorithm := range []string{"lamarck", "shapes"} {
		_, err = resolve("evolve", "algorithm='"+algorithm+"'")
		must.Fail(t, err, "begin with --recipe "+algorithm)
	}
}

func TestACommentDoesNotChangeHowAFileIsRead(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mine.toml")
	must.Do(os.WriteFile(file, []byte("# To repeat this run: give this file to --config\npopulation = 20\n"), 0o600))
	if source := must.Get(ReadSource(file)); source.OfRun || len(source.Layer) != 1 {
		t.Errorf("it is read as %+v", source)
	}
}

func TestEveryRecipeCanRun(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, checkers.Game, testgames.TicTacToe} {
		for _, learner := range teacher.Learners() {
			for _, name := range learner.Recipes() {
				env := learn.Env{Game: game}
				_, err := must.Get(Resolve(t.Context(), learner, name, env)).Prepare(t.Context(), env)
				if err != nil && (game == checkers.Game || !strings.HasPrefix(name, "garcia")) {
					t.Errorf("%s on %s: %v", name, game.Name(), err)
				}
			}
		}
	}
}
