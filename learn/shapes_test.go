package learn

import (
	"reflect"
	"strings"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
)

func TestAFileOfShapesIsReadAsPeopleTypeIt(t *testing.T) {
	want := must.Get(readShapes(othello.Game, strings.NewReader("a1 b1 b2\nd4 e4 slide\n")))
	if len(want) != 2 || len(want[0].Placements) != 8 || len(want[1].Placements) != 56 {
		t.Fatalf("it is read as %v", want)
	}
	for _, text := range []string{"\ufeff# mine\r\nA1, B1,\tB2 # a corner\r\n\r\nSlide d4 e4", "a1 b1 b2\rd4 e4 slide"} {
		if got := must.Get(readShapes(othello.Game, strings.NewReader(text))); !reflect.DeepEqual(got, want) {
			t.Errorf("%q is read as %v", text, got)
		}
	}
	for text, saying := range map[string]string{
		"a1\na9": `line 2: othello has no square "a9"`, "a1 a1": "twice", "# none": "no shapes",
		"a1 a2 a3 a4 a5 a6 a7 a8 b1 b2 b3": "from 1 to 10 squares",
	} {
		_, err := readShapes(othello.Game, strings.NewReader(text))
		must.Fail(t, err, saying)
	}
}
