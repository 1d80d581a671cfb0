package recipes_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func ExampleEvolve() {
	s, err := recipes.Evolve(othello.Game, "johnson")
	if err != nil {
		panic(err)
	}
	s.Generations, s.PlayOff = 2, 0
	result, err := s.Run(context.Background(), learn.Env{Game: othello.Game})
	fmt.Println(result.Games, result.Champion.Game, err)
	// Output: 4000 othello <nil>
}

func TestJohnsonPlays600000Games(t *testing.T) {
	if s := must.Get(recipes.Evolve(othello.Game, "johnson")); s.Budget != 0 || s.Generations*2*s.Population*s.Trials != 600_000 {
		t.Errorf("got %+v", s)
	}
}

var update = flag.Bool("update", false, "rewrite the tables of docs/settings.md")

func TestTheManualListsEverySetting(t *testing.T) {
	const path, marker = "../docs/settings.md", "<!-- The rest is written by: go test ./recipes -update -->\n"
	shared := settings.Of(new(learn.Settings)).List()
	var tables strings.Builder
	table := func(title string, list []settings.Setting) {
		fmt.Fprintf(&tables, "\n## %s\n\n| Key | Range | Meaning | Needs |\n|---|---|---|---|\n", title)
		for _, s := range list {
			fmt.Fprintf(&tables, "| `%s` | %s | %s | %s |\n", s.Key, s.Range, s.Comment, s.Needs)
		}
	}
	table("Every learner", shared)
	for _, learner := range recipes.BuiltIn() {
		table(learner.Name, settings.Of(learner.Defaults).List()[len(shared):])
	}

	prose, listed, _ := strings.Cut(string(must.Get(os.ReadFile(path))), marker)
	if *update {
		must.Do(os.WriteFile(path, []byte(prose+marker+tables.String()), 0o666))
	} else if listed != tables.String() {
		t.Error("docs/settings.md is out of date: run go test ./recipes -update")
	}
}
