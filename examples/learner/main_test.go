package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spar/spar/cli"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
)

func spar(ctx context.Context, args string) (stdout string, err error) {
	var out, said bytes.Buffer
	options := []cli.Option{cli.Games(othello.Game), cli.Learner("climb", "", newClimb()), cli.Streams(nil, &out, &said)}
	if cli.Run(ctx, strings.Fields("spar "+args), options...) != 0 {
		return "", errors.New(said.String())
	}
	return out.String(), nil
}

func champion(dir string) []byte { return must.Get(os.ReadFile(filepath.Join(dir, "champion.json"))) }

func TestClimbLearnsAndResumesToTheSameBytes(t *testing.T) {
	t.Chdir(t.TempDir())
	const climb = "climb othello --budget 4000 --neighbours 7 --set sigma=0.25"
	must.Get(spar(t.Context(), climb+" --workers 1 --out straight"))
	var match struct {
		Low float64 `json:"score_low"`
	}
	must.Do(json.Unmarshal([]byte(must.Get(spar(t.Context(), "match othello straight wpc --json"))), &match))
	if match.Low < 0.6 {
		t.Errorf("it scores at least %v", match.Low)
	}

	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for ctx.Err() == nil && len(must.Get(filepath.Glob("stopped/run.json"))) == 0 {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(20 * time.Millisecond) // at whatever step that is
		interrupt()
	}()
	_, _ = spar(ctx, climb+" --out stopped") // it is as good if it has finished
	interrupt()
	must.Get(spar(t.Context(), "resume stopped"))
	must.Get(spar(t.Context(), climb+" --budget 1000 --out extended"))
	must.Get(spar(t.Context(), "resume extended --budget 4000"))
	if !bytes.Equal(champion("stopped"), champion("straight")) || !bytes.Equal(champion("extended"), champion("straight")) {
		t.Error("it ended with another champion")
	}
}

func TestClimbEntersAComparisonOnlyWhenNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	const compare = "compare othello --budget 80 --depth 1 --seeds 2 --games 4 --neighbours 2"
	if out := must.Get(spar(t.Context(), compare+" --entrant climb --entrant evolve")); !strings.Contains(out, "verdict") {
		t.Errorf("it printed %s", out)
	}
	_, err := spar(t.Context(), "compare othello --set sigma=1")
	must.Fail(t, err, `unknown setting "sigma"`)
	_, err = spar(t.Context(), "evolve othello --set sigma=1")
	must.Fail(t, err, "sigma is a setting of climb")
}
