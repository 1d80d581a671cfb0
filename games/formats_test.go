package games_test

import (
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
)

func TestAFormatThatCannotHoldTheGameIsRefused(t *testing.T) {
	spec := games.Spec[othello.Position]{Name: "mine", Board: othello.Game.Board(), Formats: []games.Format{games.PDN}}
	must.Fail(t, games.Define(spec).Err(), "need Text and Parse")

	spec.Text = othello.Position.String
	spec.Parse = func(string) (othello.Position, error) { return othello.Position{}, nil }
	must.Fail(t, games.Define(spec).Err(), "PDN, which needs a Board of 32 cells, not 64")

	spec.Formats, spec.Protocols = nil, []games.Protocol{"xboard"}
	must.Fail(t, games.Define(spec).Err(), `its Protocols have "xboard"`)
}
