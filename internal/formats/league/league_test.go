package league

import (
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
)

func TestABoardOf64CellsDoesNotMakeAGameOthello(t *testing.T) {
	weights := []byte(strings.Repeat("1 ", 64))
	must.Get(Parse(othello.Game, weights))

	other := games.Define(games.Spec[othello.Position]{Name: "other", Board: othello.Game.Board()})
	_, err := Parse(other, weights)
	must.Fail(t, err, "lacks that format")
}
