package hex_test

import (
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

func TestEachSizeKeepsThePromisesAndFollowsTheSlowRules(t *testing.T) {
	for _, name := range []string{"hex-5", "hex-8", "hex-9", "hex-13"} { // whose planes take 1, 1, 2 and 3 words
		testgames.Keeps(t, games.Find(hex.Games, name), 2)
		testgames.Follows(t, games.Find(hex.Games, name), 3, slowMoves)
	}
}

func slowMoves(position string) (next []string) {
	board := testgames.ReadMarks(position)
	axis := map[byte]int{'X': 1, 'O': 0}[board.Opponent()]
	for _, stone := range board.Find(board.Opponent()) {
		if stone[axis] == 0 && reachesEnd(board, stone, axis, map[[2]int]bool{}) {
			return nil
		}
	}
	for _, cell := range board.Find('-') {
		next = append(next, board.With(cell[0], cell[1], board.Mover).Next())
	}
	return next
}

func reachesEnd(board testgames.Marks, at [2]int, axis int, seen map[[2]int]bool) bool {
	if seen[at] || board.At(at[0], at[1]) != board.Opponent() {
		return false
	}
	seen[at] = true
	return at[axis] == board.Size-1 || slices.ContainsFunc(testgames.Compass[:6], func(step [2]int) bool {
		return reachesEnd(board, [2]int{at[0] + step[0], at[1] + step[1]}, axis, seen)
	})
}

func TestDistanceCountsTheStonesThatAreMissing(t *testing.T) {
	c := games.Find(hex.Games, "hex-5").NewCursor()
	must.Do(c.PushLine("c1 a3 c2 b3 c4"))
	if white, black := c.Here().At(0).Feature(0), c.Here().At(0).Feature(1); white != 3 || black != 2 {
		t.Errorf("White needs %v and Black %v", white, black)
	}
	if middle := c.Game().Board().Neighbours()[12]; !slices.Equal(middle, []int{7, 8, 11, 13, 16, 17}) {
		t.Errorf("c3 has the neighbours %v", middle)
	}
}
