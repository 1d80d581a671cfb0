package checkersbot

import (
	"maps"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
)

func perft(b board, depth int) (leaves int) {
	if depth == 0 {
		return 1
	}
	for _, next := range b.successors() {
		leaves += perft(next.turned(), depth-1)
	}
	return leaves
}

// The counts are those of CheckersBot's own move generator.
func TestTheMovesAreThoseOfCheckersBot(t *testing.T) {
	b := board{1: -man, 5: king, 9: -man, 10: -king, 13: man, 17: -man, 18: king, 20: king, 21: man, 25: -man, 26: -man, 30: -king}
	for i, want := range []int{6, 13, 69, 237, 1079, 4773} {
		if got := perft(b, i+1); got != want {
			t.Errorf("depth %d has %d positions, not %d", i+1, got, want)
		}
	}
}

func TestAModelSeesTheSameBoardAsInCheckers(t *testing.T) {
	afterFirstMoves := func(game *games.Game) map[[4]uint64]bool {
		seen, children := map[[4]uint64]bool{}, game.NewCursor().Children()
		for i := range children.Len() {
			v := children.At(i)
			seen[[4]uint64{v.Word(0), v.Word(1), v.Word(2), v.Word(3)}] = true
		}
		return seen
	}
	if got, want := afterFirstMoves(Game), afterFirstMoves(checkers.Game); !maps.Equal(got, want) {
		t.Errorf("the planes are %v, not %v", got, want)
	}
}
