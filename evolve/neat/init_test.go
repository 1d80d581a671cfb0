package neat_test

import (
	"reflect"
	"testing"

	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

func TestAShortRunKeepsAStrongStartAndItsDepth(t *testing.T) {
	s := must.Get(recipes.For[*neat.Settings](othello.Game, recipes.Default))
	s.Init, s.Budget, s.Seed = "testdata/init-start.json", 2000, 5
	start := must.Get(env.Agents.Load(othello.Game, s.Init, search.Options{})).Model
	s.Adopt(start)
	s.FitBudget(func(string) bool { return false })
	if result := must.Get(learn.Learn(t.Context(), s, env)); !reflect.DeepEqual(result.Champion, start) {
		t.Errorf("the champion is another, of depth %d", result.Champion.Depth)
	}
}
