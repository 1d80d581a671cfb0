package agents_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

// depthReached returns how deep an agent gets, if it is stopped at depth 5.
func depthReached(t *testing.T, agent agents.Agent) (depth int) {
	ctx, stop := context.WithCancelCause(t.Context())
	defer stop(nil)
	agent.Watch = func(a search.Analysis) {
		depth = a.Depth
		if depth == 5 {
			stop(search.ErrStop)
		}
	}
	must.Get(agent.Choose(ctx, othello.Game.NewCursor(), 1))
	return min(depth, 5)
}

func TestALimitSetInAProgramLiftsOnlyADepthThatNobodyAskedFor(t *testing.T) {
	const file = `{"format": 1, "game": "othello", "depth": 3, "inputs": {"board": "none", "features": [{"name": "mobility", "scale": 8}], "symmetric": false},
		"graph": {"nodes": [{"bias": 0, "activation": "tanh"}], "links": [{"from": 0, "to": 1, "weight": 1}]}}`
	for own, agent := range map[int]*agents.Agent{
		1: must.Get(agents.Read(othello.Game, strings.NewReader(strings.Repeat("1 ", 64)))),
		2: {Evaluator: opponents.WPC(othello.Game)},
		3: must.Get(agents.Read(othello.Game, strings.NewReader(file))),
	} {
		timed, counted := *agent, *agent
		timed.Time, counted.Nodes = time.Hour, 1e9
		capped := timed
		capped.Depth = own
		got := [...]int{depthReached(t, *agent), depthReached(t, timed), depthReached(t, counted), depthReached(t, capped)}
		if want := [...]int{own, 5, 5, own}; got != want {
			t.Errorf("alone, with time, with nodes, and with time and its own depth, it reaches %v, not %v", got, want)
		}
	}
}

func TestAnEngineOfASetStrengthIsNotHeldToTheUsualDepth(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the engine is a shell script")
	}
	const script = `while read -r line; do case $line in
		uci) echo 'option name UCI_Elo type spin'; echo 'option name Skill Level type spin'; echo uciok;;
		isready) echo readyok;;
		go*) echo "$line" > "$0.log"; echo bestmove e2e4;;
	esac; done`
	path := filepath.Join(t.TempDir(), "engine")
	must.Do(os.WriteFile(path, []byte(script), 0o600))
	for options, want := range map[string]string{
		"":                       "go depth 3",
		",UCI_Elo=2500":          "go depth 64 movetime 100",
		",skill level=15":        "go depth 64 movetime 100",
		",UCI_Elo=2500,time=1s":  "go depth 64 movetime 1000",
		",UCI_Elo=2500,depth=12": "go depth 12",
	} {
		var catalog agents.Catalog
		spec := "uci:sh '" + path + "'" + options
		catalog.AllowEngine(spec)
		agent := must.Get(catalog.Load(chess.Game, spec, search.Options{Depth: 3}))
		must.Get(agent.Choose(t.Context(), chess.Game.NewCursor(), 1))
		if got := strings.TrimSpace(string(must.Get(os.ReadFile(path + ".log")))); got != want {
			t.Errorf("with %q it is told %q, not %q", options, got, want)
		}
	}
}
