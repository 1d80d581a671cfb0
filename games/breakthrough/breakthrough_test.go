package breakthrough_test

import (
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/breakthrough"
	"github.com/spar/spar/internal/dev/testgames"
)

func TestPerft(t *testing.T) {
	testgames.Counts(t, games.Find(breakthrough.Games, "breakthrough"), "", 22, 484, 11132, 256036, 6182818)
}

func TestEachSizeKeepsThePromisesAndFollowsTheSlowRules(t *testing.T) {
	for _, game := range breakthrough.Games {
		testgames.Keeps(t, game, 5)
		testgames.Follows(t, game, 20, slowMoves)
	}
}

func slowMoves(position string) (next []string) {
	board := testgames.ReadMarks(position)
	forward, home := -1, board.Size-1
	if board.Mover == 'O' {
		forward, home = 1, 0
	}
	if slices.ContainsFunc(board.Find(board.Opponent()), func(pawn [2]int) bool { return pawn[1] == home }) {
		return nil
	}
	for _, pawn := range board.Find(board.Mover) {
		for aside := -1; aside <= 1; aside++ {
			x, y := pawn[0]+aside, pawn[1]+forward
			if board.At(x, y) == '-' || board.At(x, y) == board.Opponent() && aside != 0 {
				next = append(next, board.With(pawn[0], pawn[1], '-').With(x, y, board.Mover).Next())
			}
		}
	}
	return next
}
