package othello

import (
	"fmt"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/testgames"
)

func TestTheOtherSizesKeepThePromisesAndFollowTheSlowRules(t *testing.T) {
	testgames.Counts(t, games.Find(Games, "othello-6"), "", 4, 12, 56, 244, 1364, 7604, 47740, 308716, 2114912)
	for _, name := range []string{"othello-6", "othello-10"} {
		testgames.Keeps(t, games.Find(Games, name), 5)
		testgames.Follows(t, games.Find(Games, name), 20, func(position string) []string {
			board := testgames.ReadMarks(position)
			if next := slowPlacements(board); len(next) > 0 || len(slowPlacements(testgames.ReadMarks(board.Next()))) == 0 {
				return next
			}
			return []string{board.Next()}
		})
	}
}

func slowPlacements(board testgames.Marks) (next []string) {
	for _, cell := range board.Find('-') {
		after := board
		for _, step := range testgames.Compass {
			turned, x, y := after, cell[0]+step[0], cell[1]+step[1]
			for ; board.At(x, y) == board.Opponent(); x, y = x+step[0], y+step[1] {
				turned = turned.With(x, y, board.Mover)
			}
			if board.At(x, y) == board.Mover {
				after = turned
			}
		}
		if after != board {
			next = append(next, after.With(cell[0], cell[1], board.Mover).Next())
		}
	}
	return next
}

func TestBothSetsOfRulesAgreeOnTheUsualBoard(t *testing.T) {
	usual, other, rng := Game.NewCursor(), games.Define(otherSpec(usualSize)).NewCursor(), random.New(1)
	sight := func(c games.Cursor) string {
		var values []float32
		for f := range features {
			values = append(values, c.Here().At(0).Feature(f))
		}
		return fmt.Sprint(c.Text(), c.Moves(), c.Result(), values)
	}
	for range 3000 {
		if sight(usual) != sight(other) {
			t.Fatalf("got %s, want %s", sight(other), sight(usual))
		}
		if len(usual.Moves()) == 0 {
			usual.Reset()
			other.Reset()
		}
		m := usual.Moves()[rng.IntN(len(usual.Moves()))]
		usual.Push(m)
		other.Push(m)
	}
}
