//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/search"
)

// guideCode returns the program that the guide to publishing has in some language.
func guideCode(language string) []byte {
	return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(must.Get(os.ReadFile("../../docs/publishing.md")))[1]
}

// ownProgram builds what "spar new" writes, with the built-in games added, so that one compilation serves every site.
func ownProgram(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "mine")
	output(t, "new", dir)
	source := filepath.Join(dir, "main.go")
	widen := strings.NewReplacer("cli.Games(game)", "cli.Games(game), cli.Games(builtin.Games...)",
		"import (", "import (\n\t\"github.com/spar/spar/games/builtin\"")
	must.Do(os.WriteFile(source, []byte(widen.Replace(string(must.Get(os.ReadFile(source))))), 0o666))
	if printed, err := command(t, "go", "build -C", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	return filepath.Join(dir, "mine")
}

func TestAnExportedSite(t *testing.T) {
	ctx, program, site := browser(t), ownProgram(t), filepath.Join(t.TempDir(), "site")
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store") // each export takes the place of the last
		http.FileServer(http.Dir(filepath.Dir(site))).ServeHTTP(w, r)
	}))
	defer host.Close()
	// publish learns an agent, and exports it. Go leaves a program alone that is up to date.
	publish := func(t *testing.T, learning string) (run string) {
		run = filepath.Join(t.TempDir(), "run")
		for _, args := range [][]string{append(strings.Fields(learning), "--out", run), {"export", run, "--format=web", "--force", "--out", site}} {
			if printed, err := command(t, program, "", args...).CombinedOutput(); err != nil {
				t.Fatalf("%v: %v: %s", args, err, printed)
			}
		}
		return run
	}
	play := func(t *testing.T) tab {
		p := open(ctx, t, host.URL+"/site/")
		p.playOut("both")
		p.holds("its own agent has played", `new URLSearchParams(location.hash).get("second") == "champion"`)
		p.holds("it asks only for its own files", `performance.getEntriesByType("resource").every(r => r.name.startsWith(location.origin + "/site/"))`)
		return p
	}

	t.Run("of a new game", func(t *testing.T) {
		publish(t, "train mine --budget 40")
		play(t).shows("rules", "Move a stone")
	})
	t.Run("of Hex", func(t *testing.T) {
		publish(t, "train hex-5 --budget 40")
		play(t)
	})
	for kind, learning := range map[string]string{
		"graph":    "evolve othello --generations 6 --population 10 --trials 2 --set add-node=0.5 --set activation=tanh",
		"sliding":  "evolve othello --recipe lamarck --generations 1 --set fit-games=10 --set fit-steps=5",
		"mlp":      "train othello --budget 40",
		"n-tuple":  "train othello --recipe league --budget 40",
		"patterns": "train othello --recipe strong --rounds 2 --set round-games=20 --set tuple-cells=4",
	} {
		t.Run("plays as Spar does with a model of kind "+kind, func(t *testing.T) {
			run := publish(t, learning+" --depth 1")
			compareMoves(open(ctx, t, host.URL+"/site/"), run)
		})
	}
	t.Run("of Othello", func(t *testing.T) { thinkAtLength(play(t)) })
	t.Run("serves the guide's page", func(t *testing.T) {
		must.Do(os.WriteFile(filepath.Join(site, "mine.html"), guideCode("html"), 0o666))
		open(ctx, t, host.URL+"/site/mine.html").until(`/^Black can play d3,c4,f5,e6, .*( wins by \d+|a draw)\.$/.test(document.body.innerText)`)
	})
	t.Run("is small, and names no folder", func(t *testing.T) {
		var all, compressed bytes.Buffer
		for _, file := range must.Get(filepath.Glob(filepath.Join(site, "*"))) {
			all.Write(must.Get(os.ReadFile(file)))
		}
		for _, folder := range []string{filepath.Clean(must.Root()), filepath.Dir(filepath.Dir(program))} {
			if bytes.Contains(all.Bytes(), []byte(folder)) {
				t.Errorf("it names %s", folder)
			}
		}
		zipper := gzip.NewWriter(&compressed)
		must.Get(all.WriteTo(zipper))
		must.Do(zipper.Close())
		if compressed.Len() >= 3_000_000 {
			t.Errorf("it has %d bytes when compressed", compressed.Len())
		}
	})
}

// compareMoves holds a site's moves against those of its run's champion, in the positions of random games.
func compareMoves(p tab, run string) {
	const positions, depth = 200, 3
	agent := must.Get(agents.Catalog{}.Load(othello.Game, run, search.Options{Depth: depth}))
	c, rng := othello.Game.NewCursor(), random.New(1)
	var lines [][]string
	var want []string
	for len(lines) < positions {
		if len(c.Moves()) == 0 {
			c.Reset()
		}
		if len(c.Moves()) > 1 {
			want = append(want, c.MoveText(must.Get(agent.Choose(p.t.Context(), c, uint64(len(lines))))))
			lines = append(lines, display.History(c))
		}
		c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
	}
	got := p.awaited(fmt.Sprintf(`import("./spar.js").then(spar => Promise.all(%s.map((moves, seed) => spar.bestMove(moves, {depth: %d, seed}))))`,
		must.Get(json.Marshal(lines)), depth))
	if !slices.Equal(strings.Split(got, ","), want) {
		p.t.Errorf("it plays %s, and Spar %v", got, want)
	}
}

// thinkAtLength has the page answer while its agent thinks, and then take the move back.
func thinkAtLength(p tab) {
	p.visit("seconds=10")
	p.read(`(post => Worker.prototype.postMessage = function (sent) { window.thinker ??= sent.name == "move" ? this : null; post.call(this, sent) })(Worker.prototype.postMessage)`)
	p.read(`Worker.prototype.terminate = (end => function () { window.ended = this; end.call(this) })(Worker.prototype.terminate)`)
	p.clickCells("f5")
	p.until("Boolean(window.thinker)")
	p.holds("the agent is thinking", `document.body.dataset.waiting == "agent"`)
	p.click("#undo")
	p.isAt(0, 0)
	p.await(0)
	p.holds("its search was ended", "window.ended == thinker")
}

func TestPythonPlaysAWholeGameAndIsToldWhatIsWrong(t *testing.T) {
	const wrongCalls = `
from spar import SparError
with Spar("wpc,depth=1", game="kalah") as spar:
    for call in [lambda: spar.best_move(["3", "3"]), lambda: spar.values([], depth=-1), lambda: spar.legal_moves("3"), lambda: Spar("frist")]:
        try:
            call()
        except SparError as error:
            print(error)`
	dir := t.TempDir()
	output(t, "train othello --budget 40 --depth 1 --out", filepath.Join(dir, "first"))
	script := command(t, python(t), "-B -c", string(guideCode("python"))+wrongCalls)
	script.Dir, script.Env = dir, append(os.Environ(), "PYTHONPATH="+must.Get(filepath.Abs(examples)))
	printed, err := script.CombinedOutput()
	want := regexp.MustCompile(`^\['d3', 'c4', 'f5', 'e6'\] \{'..': .*\}\n\{'winner': .*( wins by \d+|a draw)\.'\}\n` +
		`ply 2: "3" is not a legal move: pit 3 is empty.*\ndepth must be from 1.*\n.*moves must have a list.*\n.*unknown agent "frist"`)
	if err != nil || !want.Match(printed) {
		t.Errorf("%v: %s", err, printed)
	}
}
