package promises

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/recipes"
)

var update = flag.Bool("update", false, "rewrite the hashes in testdata")

// pin holds some hashes against those in a file, or with -update writes them there. A redesign or a
// speed-up changes none of them.
func pin(t *testing.T, path string, hashes map[string]string) {
	if *update {
		must.Do(os.WriteFile(path, append(must.Get(json.MarshalIndent(hashes, "", "  ")), '\n'), 0o666))
	}
	var pinned map[string]string
	must.Do(json.Unmarshal(read(path), &pinned))
	for name, hash := range hashes {
		if hash != pinned[name] {
			t.Errorf("%s gives %s, and is pinned to %q", name, hash, pinned[name])
		}
	}
	if len(pinned) != len(hashes) {
		t.Errorf("%s has %d hashes, of which %d were checked", path, len(pinned), len(hashes))
	}
}

var cpuSeconds = regexp.MustCompile(`(?m)^(\d+,[^,]+),[^,]+`)

// hashRun returns a hash of a run's champion, and one of its metrics without their times.
func hashRun(dir string) string {
	champion := sha256.Sum256(read(dir, "champion.json"))
	metrics := sha256.Sum256(cpuSeconds.ReplaceAll(read(dir, "metrics.csv"), []byte("$1")))
	return fmt.Sprintf("%x %x", champion[:8], metrics[:4])
}

// shortened has the flags that make a run short, for a learner for one of its recipes, for a game, or for one recipe in one game.
var shortened = map[string]string{
	"hex-5":                          "--opponent self --opponent wpc --set yardstick=wpc",
	"evolve":                         "--budget 1000 --population 5 --trials 4 --depth 1",
	"evolve lamarck":                 "--budget 200 --set fit-games=20 --set fit-steps=10 --set initial-grafts=5",
	"evolve lamarck-strong":          "--budget 100 --set fit-games=20 --set fit-steps=10 --set initial-grafts=5",
	"evolve shapes":                  "--budget 200 --set fit-games=10 --set mutants=5 --set tuple-cells=3 --set reads=20",
	"evolve hyperneat":               "--budget 200 --population 5 --trials 4 --depth 1",
	"cmaes":                          "--budget 1000 --population 6 --trials 4 --depth 1",
	"train":                          "--budget 400 --set round-games=20 --depth 1",
	"train strong":                   "--budget 400 --set round-games=50 --set deep-after=300",
	"train othello --recipe strong":  "--set tuple-cells=4",
	"train checkers --recipe strong": "--set tuple-cells=4",
	"train garcia-board":             "--set teacher-states=500 --set teacher-epochs=2",
	"train garcia-reinforced":        "--set teacher-states=500 --set teacher-epochs=2 --budget 60 --set round-games=20",
	"train garcia-pure":              "--budget 60 --set round-games=20",
	"train garcia-pure-v2":           "--budget 60 --set round-games=10 --opponent random",
}

func TestEveryRecipeLearnsWhatIsPinned(t *testing.T) {
	hashes := map[string]string{}
	for _, learner := range recipes.BuiltIn() {
		names := learner.Recipes()
		if learner.Name == "train" {
			names = append(names, "garcia-board", "garcia-reinforced", "garcia-pure-v2") // which only the command line has
		}
		for _, recipe := range names {
			flags := cmp.Or(shortened[learner.Name+" "+recipe], shortened[learner.Name])
			games := []string{"othello", "checkers", "hex-5", "kalah"}
			switch {
			case strings.HasPrefix(recipe, "garcia"):
				games = []string{"checkers"}
			case learner.Name == "evolve" && recipe == "strong": // which is shapes with a larger budget
				games = nil
			case recipe == "johnson" || recipe == "hyperneat" || recipe == "shapes" || recipe == "league": // which see only a board
				games = games[:3]
			}
			for _, game := range games {
				dir, command := t.TempDir(), fmt.Sprint(learner.Name, " ", game, " --recipe ", recipe)
				spar(t, command+" "+flags+" "+shortened[command]+" "+shortened[game]+" --out "+dir)
				hashes[command] = hashRun(dir)
			}
		}
	}
	pin(t, "testdata/recipes.json", hashes)
}

// Gob leaves a field that was renamed at zero, in silence. The run would then go on, to another end.
func TestStoredRunsExtendToWhatIsPinned(t *testing.T) {
	must.BeThorough(t, "it extends every stored run twice")
	hashes := map[string]string{}
	for _, config := range must.Get(filepath.Glob("testdata/format-*/*/config.toml")) {
		stored := filepath.Dir(config)
		for _, budget := range []string{"200", "2000"} {
			dir := t.TempDir()
			must.Do(os.CopyFS(dir, os.DirFS(stored)))
			spar(t, "resume --budget "+budget+" "+dir)
			hashes[filepath.ToSlash(stored[len("testdata/"):])+" to "+budget] = hashRun(dir)
		}
	}
	pin(t, "testdata/extended.json", hashes)
}
