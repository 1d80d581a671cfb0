package recipes_test

import (
	"cmp"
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
			s := must.Get(learner.Load(game, recipes.Default))
			if s.Yardstick != want || want != "wpc" && slices.Contains(s.Opponents, "wpc") {
				t.Errorf("%s %s plays %v, and is measured against %s", learner.Name, game.Name(), s.Opponents, s.Yardstick)
			}
		}
	}
}

// lots is a game in which a turn is two moves: a side picks a lot, and then collects its points.
type lots struct{ plies, picked, lead int }

func (p lots) Turn() games.Side { return games.Side(p.plies / 2 % 2) }

func (p lots) Moves(buf []games.Move) []games.Move {
	switch {
	case p.plies == 16:
		return buf
	case p.plies%2 == 1:
		return append(buf, 0)
	}
	return append(buf, 0, 1, 2)
}

func (p lots) Play(m games.Move) lots {
	lead := p.lead + p.picked*(1-2*int(p.Turn()))
	return lots{plies: p.plies + 1, picked: int(m), lead: lead}
}

func (p lots) Result() games.Result {
	winners := map[int]games.Side{1: games.First, 0: games.Nobody, -1: games.Second}
	return games.Result{Winner: winners[cmp.Compare(p.lead, 0)], Margin: p.lead}
}

func (lots) Planes(dst []uint64) { clear(dst) }

func TestTheCounterStaysWhereItGainsOnlyWithASecondMove(t *testing.T) {
	game := games.Define(games.Spec[lots]{Name: "lots", Board: games.Grid(1, 3)})
	must.Do(game.Err())
	if opponent := recipes.Opponent(game); opponent != "wpc" {
		t.Errorf("the opponent is %s", opponent)
	}
}
