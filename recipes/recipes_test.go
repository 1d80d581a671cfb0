package recipes_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/builtin"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func ExampleEvolve() {
	s, err := recipes.Evolve(othello.Game, "johnson")
	if err != nil {
		panic(err)
	}
	s.Budget, s.PlayOff = 4000, 0
	result, err := s.Run(context.Background(), learn.Env{Game: othello.Game})
	fmt.Println(result.Games, result.Champion.Game, err)
	// Output: 4000 othello <nil>
}

func TestJohnsonPlays600000Games(t *testing.T) {
	if s := must.Get(recipes.For[*neat.Settings](othello.Game, "johnson")); s.Budget != 0 || s.Generations*2*s.Population*s.Trials != 600_000 {
		t.Errorf("got %+v", s)
	}
}

func TestTheStrongRecipeLeavesOutFeaturesOnlyAmongManyMoves(t *testing.T) {
	for name, want := range map[string]string{"hex-9": "board", "amazons-6": "board", "breakthrough": "both", "chess": "both", "kalah": "both"} {
		game := games.Find(builtin.Games, name)
		strong, usual := must.Get(recipes.Train(game, "strong")), must.Get(recipes.Train(game, recipes.Default))
		if strong.Inputs != want || usual.Inputs == "board" {
			t.Errorf("in %s strong sees %s, and the default %s", name, strong.Inputs, usual.Inputs)
		}
	}
}
