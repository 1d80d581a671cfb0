package amazons_test

import (
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/amazons"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

func TestEachSizeKeepsThePromisesAndFollowsTheSlowRules(t *testing.T) {
	testgames.Keeps(t, amazons.Games[0], 3)
	testgames.Keeps(t, amazons.Games[2], 1)
	for _, game := range amazons.Games {
		testgames.Follows(t, game, 1, slowMoves)
	}
}

func TestTheUsualStart(t *testing.T) {
	game := games.Find(amazons.Games, "amazons")
	testgames.Counts(t, game, "", 2176, 4307152)
	must.Do(game.NewCursor().PushLine("d1-d7/g7 J7-H5(F5) a4b4a4"))
}

func slowMoves(position string) (next []string) {
	board := testgames.ReadMarks(position)
	for _, from := range board.Find(board.Mover) {
		lifted := board.With(from[0], from[1], '-')
		for _, to := range queenMoves(board, from) {
			for _, shot := range queenMoves(lifted, to) {
				next = append(next, lifted.With(to[0], to[1], board.Mover).With(shot[0], shot[1], 'A').Next())
			}
		}
	}
	return next
}

func queenMoves(board testgames.Marks, from [2]int) (cells [][2]int) {
	for _, step := range testgames.Compass {
		for x, y := from[0]+step[0], from[1]+step[1]; board.At(x, y) == '-'; x, y = x+step[0], y+step[1] {
			cells = append(cells, [2]int{x, y})
		}
	}
	return cells
}
