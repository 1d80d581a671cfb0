//go:build !js

package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/arena"
)

// sprtGames is where a sequential test gives up.
const sprtGames = 100_000

// sequentialTest is how the test of a match stands.
type sequentialTest struct {
	Elo0     float64 `json:"elo0"`
	Elo1     float64 `json:"elo1"`
	LLR      float64 `json:"llr"`
	Accepted *string `json:"accepted"` // "elo0" or "elo1"
}

// parseSPRT returns nil without --sprt.
func parseSPRT(c *urfave.Context) (*sequentialTest, error) {
	if !c.IsSet("sprt") {
		return nil, nil
	}
	text := c.String("sprt")
	first, second, _ := strings.Cut(text, ",")
	low, err0 := strconv.ParseFloat(strings.TrimSpace(first), 64)
	high, err1 := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if err0 != nil || err1 != nil || !(-1000 <= low && low < high && high <= 1000) {
		return nil, fmt.Errorf("--sprt takes two leads in Elo from -1000 to 1000, the lower first, such as 0,20, not %.40q", text)
	}
	return &sequentialTest{Elo0: low, Elo1: high}, nil
}

func (t *sequentialTest) sprt() arena.SPRT { return arena.SPRT{Elo0: t.Elo0, Elo1: t.Elo1} }

func (t *sequentialTest) decided() bool { return t != nil && t.Accepted != nil }

func (t *sequentialTest) look(played arena.Outcomes) {
	if t.LLR = t.sprt().LLR(played); t.LLR >= arena.SPRTBound {
		t.Accepted = new("elo1")
	} else if t.LLR <= -arena.SPRTBound {
		t.Accepted = new("elo0")
	}
}

func (t *sequentialTest) describe(w io.Writer) {
	fmt.Fprintf(w, "\nThe sequential test has a log-likelihood ratio of %+.2f, and stops at ±%.2f. ", t.LLR, arena.SPRTBound)
	if !t.decided() {
		fmt.Fprintln(w, "It has not decided.")
		return
	}
	accepted, rejected := t.Elo0, t.Elo1
	if t.LLR > 0 {
		accepted, rejected = rejected, accepted
	}
	fmt.Fprintf(w, "It accepts %+g Elo over %+g.\nA match that stops when it is clear overstates its result, so the intervals are only a guide.\n", accepted, rejected)
}
