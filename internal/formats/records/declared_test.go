package records

import (
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/internal/dev/must"
)

func TestAGameHasTheFormatsThatItDeclaresWhateverItsName(t *testing.T) {
	spec := games.Spec[chess.Position]{Name: "chess", Board: chess.Game.Board()}
	namesake := games.Define(spec)
	_, err := FormatFor(namesake, "games.pdn")
	must.Fail(t, err, "does not declare it")
	if Usual(namesake) != List {
		t.Errorf("a game that declares nothing is written as %s", Usual(namesake).name)
	}

	spec.Name, spec.Formats = "variant", []games.Format{games.PGN}
	if usual := Usual(games.Define(spec)); usual.declared != games.PGN {
		t.Errorf("a game that declares PGN is written as %s", usual.name)
	}
}
