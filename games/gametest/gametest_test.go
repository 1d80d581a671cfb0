package gametest_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/gametest"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

func ExampleCheck() {
	report, err := gametest.Check(context.Background(), testgames.TicTacToe, 100, 1)
	fmt.Println(report.Games, report.Notes, err)
	// Output: 100 [] <nil>
}

// flawed is tic-tac-toe with one flaw in its rules, or none.
type flawed struct {
	testgames.Noughts
	flaw  string
	calls *int
	plies int
}

var shared = make([]games.Move, 0, 9)

func (p flawed) Turn() games.Side {
	if p.flaw == "third side" && p.plies == 3 || p.flaw == "second starts" {
		return games.Nobody
	}
	return p.Noughts.Turn()
}

func (p flawed) Moves(buf []games.Move) []games.Move {
	if p.flaw == "shared moves" {
		buf = shared
	}
	buf = p.Noughts.Moves(buf)
	switch {
	case p.flaw == "twice" && p.plies == 2:
		return append(buf, buf[0])
	case p.flaw == "crowd":
		return make([]games.Move, games.MaxMoves+1)
	case p.flaw == "endless" && len(buf) == 0:
		return append(buf, games.Pass)
	case p.flaw == "unordered":
		*p.calls++
		if *p.calls%2 == 0 {
			slices.Reverse(buf)
		}
	}
	return buf
}

func (p flawed) Play(m games.Move) flawed {
	if p.flaw == "mutates" {
		*p.calls++
	}
	if p.flaw == "panics" && p.plies == 4 {
		return []flawed{}[m]
	}
	p.plies++
	if m != games.Pass {
		p.Noughts = p.Noughts.Play(m)
	}
	return p
}

func (p flawed) Result() games.Result {
	result := p.Noughts.Result()
	switch {
	case p.flaw == "margin":
		result.Margin = 1
	case p.flaw == "drawn":
		result.Winner = games.Nobody
	case p.flaw == "winner":
		result.Winner = 7
	case p.flaw == "one-sided" && result.Winner == games.Second:
		result.Winner = games.First
	}
	return result
}

func (p flawed) Planes(dst []uint64) {
	p.Noughts.Planes(dst)
	switch {
	case p.flaw == "mutates":
		dst[0] ^= uint64(*p.calls % 2)
	case p.flaw == "blind":
		dst[0], dst[1] = dst[0]&0b111, dst[1]&0b111
	case p.flaw == "off the board":
		dst[1] <<= 1
	case p.flaw == "absolute" && p.Turn() == games.Second, p.flaw == "opponent first":
		dst[0], dst[1] = dst[1], dst[0]
	}
}

type spec = games.Spec[flawed]

func check(t *testing.T, s spec, flaw string) (gametest.Report, error) {
	s.Name, s.Board, s.Start = "flawed", games.Grid(3, 3), flawed{flaw: flaw, calls: new(int)}
	s.Draws.MaxPlies = 30
	return gametest.Check(t.Context(), games.Define(s), 50, 1)
}

func TestEachFlawInTheRulesIsNamed(t *testing.T) {
	must.Get(check(t, spec{Symmetries: games.Grid(3, 3).Symmetries()}, ""))
	for flaw, saying := range map[string]string{
		"second starts":  "First to move",
		"third side":     "Turn must be First or Second",
		"twice":          "moves must be distinct",
		"crowd":          "may have 4096 moves",
		"shared moves":   "append to its buffer",
		"unordered":      "must be repeatable",
		"endless":        "games must end",
		"mutates":        "leave its receiver alone",
		"panics":         "gametest_test.go:",
		"margin":         "Second wins with a Margin of 1",
		"winner":         "the Winner is 7",
		"off the board":  "plane 1 has bit 9",
		"absolute":       "most pieces change owner",
		"opponent first": "is the other side's",
	} {
		_, err := check(t, spec{}, flaw)
		must.Fail(t, err, saying)
	}
}

func TestEachFlawInTheSpecIsNamed(t *testing.T) {
	text := func(format string, modulus games.Move) func(flawed, games.Move) string {
		return func(_ flawed, m games.Move) string { return fmt.Sprintf(format, m%modulus) }
	}
	measured := func(measure func(flawed) float32) spec {
		return spec{
			Symmetries: [][]int{games.Grid(3, 3).Mirror()}, Features: []games.Feature{{Name: "x"}},
			Measure: func(p flawed, dst []float32) { dst[0] = measure(p) },
		}
	}
	parsed := func(err error) spec {
		return spec{Text: func(flawed) string { return "x" }, Parse: func(string) (flawed, error) { return flawed{}, err }}
	}
	for saying, s := range map[string]spec{
		"must be one word":            {MoveText: text("cell %d", 9)},
		"read back as that move":      {MoveText: text("%d", 5)},
		"is MoveWidth right":          {MoveText: text("m%d", 9), MoveWidth: 1},
		"MoveCells must keep":         {MoveCells: func(_ flawed, m games.Move) []int { return []int{int(m) + 1} }},
		"must read back, but":         parsed(errors.New("no")),
		"reads back as that position": parsed(nil),
		"x is NaN":                    measured(func(flawed) float32 { return float32(math.NaN()) }),
		"has the features":            measured(func(p flawed) float32 { return float32(append(p.Moves(nil), 0)[0]) }),
		"have different results":      {Symmetries: [][]int{{1, 0, 2, 3, 4, 5, 6, 7, 8}}},
		"plays the illegal move":      {Legal: func(flawed, games.Move) bool { return true }},
		"Over and Vector must agree":  {Over: func(flawed) bool { return false }},
	} {
		_, err := check(t, s, "")
		must.Fail(t, err, saying)
	}
}

func TestAFailureGivesTheMovesThatReachIt(t *testing.T) {
	_, err := check(t, spec{}, "twice")
	_, line, _ := strings.Cut(err.Error(), "the moves that reach this are ")
	if c := testgames.TicTacToe.NewCursor(); c.PushLine(line) != nil || len(c.History()) != 2 {
		t.Errorf("it says %q", err)
	}
}

// The flaw shows at the end of a game that Second wins, which takes 6 plies at least and in random play often 8.
func TestTheMovesOfAFailureAreTheFewest(t *testing.T) {
	for seed := range uint64(8) {
		s := spec{Name: "flawed", Board: games.Grid(3, 3), Start: flawed{flaw: "margin"}}
		_, err := gametest.Check(t.Context(), games.Define(s), 50, seed)
		must.Fail(t, err, "Second wins")
		if _, line, _ := strings.Cut(err.Error(), "the moves that reach this are "); len(strings.Fields(line)) != 6 {
			t.Errorf("it says %q", err)
		}
	}
}

func TestWhatWillSpoilLearningIsWarnedOf(t *testing.T) {
	measured := func(measure func(p flawed) float32) spec {
		return spec{Features: []games.Feature{{Name: "x"}}, Measure: func(p flawed, dst []float32) { dst[0] = measure(p) }}
	}
	centre := func(p flawed) float32 { // the mover's lead there
		var planes [2]uint64
		p.Noughts.Planes(planes[:])
		return float32(planes[0]>>4&1) - float32(planes[1]>>4&1)
	}
	for _, test := range []struct {
		spec         spec
		flaw, saying string
	}{
		{measured(centre), "", ""},
		{spec{}, "one-sided", "First wins"},
		{spec{}, "drawn", "1000 of 1000 random games are draws"},
		{measured(func(flawed) float32 { return 3 }), "", "x never varies"},
		{measured(func(p flawed) float32 { return centre(p) * (1 - 2*float32(p.Turn())) }), "", "x is not from the mover's side"},
	} {
		warnings := must.Get(check(t, test.spec, test.flaw)).Warnings
		if len(warnings) != min(len(test.saying), 1) || !strings.Contains(fmt.Sprint(warnings), test.saying) {
			t.Errorf("want a warning that says %q, got %q", test.saying, warnings)
		}
	}
}

func TestPlanesThatLeaveOutCellsAreBlamedOnTheFieldsThatHoldThem(t *testing.T) {
	warnings := must.Get(check(t, spec{}, "blind")).Warnings
	for _, field := range []string{"Noughts.mine", "Noughts.theirs"} {
		if len(warnings) != 2 || !strings.Contains(fmt.Sprint(warnings), "cannot see "+field+":") {
			t.Errorf("want a warning of %s, got %q", field, warnings)
		}
	}
}
