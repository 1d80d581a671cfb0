package draughts_test

import (
	"testing"

	"github.com/spar/spar/games/draughts"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

func TestPerft(t *testing.T) {
	testgames.Counts(t, draughts.Game, "", 9, 81, 658, 4265, 27117, 167140, 1049442, 6483961, 41022423)
	testgames.Counts(t, draughts.Game, "B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24", 14, 55, 1168, 5432, 87195, 629010, 9041010)
}

func TestKeepsThePromisesOfAGame(t *testing.T) { testgames.Keeps(t, draughts.Game, 20) }

func TestACaptureMustTakeTheMostAndCrownsOnlyWhereItEnds(t *testing.T) {
	c := draughts.Game.NewCursor()
	must.Do(c.Load("W:W12,40:B8,9,34"))
	must.Fail(t, c.PushLine("40x29"), "most pieces, which is 2")
	must.Fail(t, c.PushLine("12x3"), "must be finished")
	must.Do(c.PushLine("12x3x14"))
	if c.Text() != "B:W14,40:B34" {
		t.Errorf("it leads to %s", c.Text())
	}
}

func TestALoneKingDrawsSooner(t *testing.T) {
	for position, plies := range map[string]int{"W:WK1,K2:BK50": 10, "W:WK1,K2,36:BK50": 32, "W:WK1,K2,K3,K4:BK50": 50} {
		c := draughts.Game.NewCursor()
		must.Do(c.Load(position))
		if left, _ := c.Here().At(0).PliesLeft(); left != plies {
			t.Errorf("%s has %d plies, want %d", position, left, plies)
		}
	}
}
