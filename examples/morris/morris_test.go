package main

import (
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/gametest"
	"github.com/spar/spar/internal/dev/must"
)

func TestKeepsThePromisesOfAGame(t *testing.T) {
	if report := must.Get(gametest.Check(t.Context(), games.Define(withFeatures(spec)), 20, 2)); len(report.Warnings) > 0 {
		t.Error(report.Warnings)
	}
}

func TestWithoutFeaturesCheckNamesWhatAnEvaluatorCannotSee(t *testing.T) {
	warnings := must.Get(gametest.Check(t.Context(), games.Define(spec), 20, 2)).Warnings
	all := strings.Join(warnings, "\n")
	if len(warnings) != 2 || !strings.Contains(all, "cannot see hand:") || !strings.Contains(all, "cannot see capturing:") {
		t.Errorf("it warns: %s", all)
	}
}

func TestPerft(t *testing.T) {
	const (
		five = 24 * 23 * 22 * 21 * 20
		// White's three men are one of 16 mills, in any of 6 orders. It then has 2 men to take, in place of Black's 19 points.
		withMill = 16 * 6 * 21 * 20
	)
	if got, want := must.Get(games.Define(spec).NewCursor().Perft(t.Context(), 6)), uint64(19*(five-withMill)+2*withMill); got != want {
		t.Errorf("perft 6 is %d, want %d", got, want)
	}
}

func TestAManInAMillIsTakenOnlyIfAllAre(t *testing.T) {
	for line, want := range map[string]string{
		"a7 a1 d7 d1 b6 g1 xb6 c5 e3 g7": "xe3",
		"a7 a1 d7 d1 b6 g1 xb6 g7":       "xa1 xd1 xg1",
	} {
		c := games.Define(spec).NewCursor()
		must.Do(c.PushLine(line))
		var moves []string
		for _, m := range c.Moves() {
			moves = append(moves, c.MoveText(m))
		}
		if got := strings.Join(moves, " "); got != want || c.Turn() != games.First {
			t.Errorf("after %s, side %d may play %s", line, c.Turn(), got)
		}
	}
}
