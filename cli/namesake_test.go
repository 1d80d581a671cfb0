package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spar/spar/cli"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

func TestAnAgentOfAUsersGameDoesNotLoadInItsNamesake(t *testing.T) {
	// On this board, noughts and crosses has the inputs of Othello.
	own := games.Define(games.Spec[testgames.Noughts]{Name: "othello", Board: games.Grid(8, 8)})
	run := func(game *games.Game, args ...string) (int, string) {
		var out strings.Builder
		status := cli.Run(t.Context(), append([]string{"spar"}, args...), cli.Games(game), cli.Streams(nil, &out, &out))
		return status, out.String()
	}
	dir := filepath.Join(t.TempDir(), "run")
	if status, output := run(own, "evolve", "othello", "--budget", "40", "--depth", "1", "--workers", "1", "--out", dir); status != 0 {
		t.Fatal(output)
	}
	if status, output := run(own, "analyze", "othello", dir); status != 0 {
		t.Errorf("it does not load in its own game: %s", output)
	}
	if status, output := run(othello.Game, "analyze", "othello", dir); status == 0 || !strings.Contains(output, "other rules") {
		t.Errorf("the built-in game does not refuse it: %s", output)
	}

	// Releases 1 and 2 wrote no fingerprint.
	text := must.Get(os.ReadFile(filepath.Join(dir, "champion.json")))
	text = regexp.MustCompile(`"format":3,(.*)"rules":"\w+",`).ReplaceAll(text, []byte(`"format":1,$1`))
	old := filepath.Join(t.TempDir(), "old.json")
	must.Do(os.WriteFile(old, text, 0o600))
	if status, output := run(own, "analyze", "othello", old); status != 0 || strings.Contains(string(text), "rules") {
		t.Errorf("an agent without a fingerprint does not load: %s", output)
	}
}
