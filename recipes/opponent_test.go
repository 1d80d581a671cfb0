package recipes_test

import (
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/recipes"
)

func TestWhereTheCounterKnowsNothingMCTSTakesItsPlace(t *testing.T) {
	for game, want := range map[*games.Game]string{othello.Game: "wpc", kalah.Game: "wpc", testgames.Gomoku: "mcts,nodes=100"} {
		for _, learner := range recipes.BuiltIn() {
			s := must.Get(learner.Load(game, recipes.Default)).Shared()
			if s.Yardstick != want || want != "wpc" && slices.Contains(s.Opponents, "wpc") {
				t.Errorf("%s %s plays %v, and is measured against %s", learner.Name, game.Name(), s.Opponents, s.Yardstick)
			}
		}
	}
}
