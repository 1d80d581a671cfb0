//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/spar/spar/internal/dev/must"
)

// record plays a match, and returns its games.
func record(t *testing.T, game, a, b string, flags ...string) []byte {
	path := filepath.Join(t.TempDir(), "games.txt")
	if output, err := command(t, "spar", "match", append(flags, game, a, b, "--record", path)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return must.Get(os.ReadFile(path))
}

func TestWholeMatchesAgainstOutsideEngines(t *testing.T) {
	for _, test := range []struct{ game, engine, games, shows string }{
		{"othello", "gtp:/usr/games/gtp-rhino -l 1", "10", " pass "}, {"chess", "uci:/usr/games/gnuchess --uci", "2", " 0-1\n"},
	} {
		t.Run(test.game, func(t *testing.T) {
			_, err := exec.LookPath(strings.Fields(test.engine)[0][4:])
			must.Have(t, test.engine, err)
			if games := record(t, test.game, "random", test.engine, "--games", test.games); !bytes.Contains(games, []byte(test.shows)) {
				t.Errorf("no game has %q: %s", test.shows, games)
			}
		})
	}
}

func TestFairyStockfishPlaysBreakthroughByItsNameAlone(t *testing.T) {
	_, err := exec.LookPath("/usr/games/fairy-stockfish")
	must.Have(t, "fairy-stockfish", err)
	games := record(t, "breakthrough", "random", "uci:fairy-stockfish,time=10ms", "--games=2", "--workers=1")
	if !regexp.MustCompile(`^.* 0-1 .*\n.* 1-0 .*\n$`).Match(games) {
		t.Errorf("it did not win both: %s", games)
	}

	run := filepath.Join(t.TempDir(), "run")
	must.Get(command(t, "spar", "train", "breakthrough", "--recipe=strong", "--budget=20", "--depth=1", "--out", run).Output())
	games = record(t, "breakthrough", run+",time=10ms", "uci:fairy-stockfish,time=10ms", "--games=2", "--workers=1")
	if !regexp.MustCompile(`^(.* (0-1|1-0) .*\n){2}$`).Match(games) {
		t.Errorf("a run did not play two games to their end: %s", games)
	}
}

func TestSparPlaysItselfOverEachProtocol(t *testing.T) {
	for _, test := range [][3]string{
		{"gtp", "othello", "---------------------------OX------XXX-------------------------- O"}, {"nboard", "othello", "f5 f6"},
		{"gtp", "checkers", "W:W21-32:B1-11"}, {"uci", "chess", "4k3/pppp4/8/8/8/8/4PPPP/R3K3 b Q - 0 1"},
		{"gtp", "hex-5", "OO-O-X------------------- X"}, {"uci", "breakthrough", "8/pp4p1/8/8/8/3P4/1P5P/8 b"},
	} {
		openings := filepath.Join(t.TempDir(), "openings")
		must.Do(os.WriteFile(openings, []byte(test[2]), 0o600))
		engine := fmt.Sprintf("%s:spar engine %s 'wpc' --protocol %[1]s", test[0], test[1])
		if games := record(t, test[1], engine, engine, "--games=4", "--openings", openings); bytes.Count(games, []byte("\n")) != 4 {
			t.Errorf("%s played %s", engine, games)
		}
	}
}

func TestAFaultyEngineIsAnErrorAndLeavesNoProcess(t *testing.T) {
	for fault, saying := range map[string]string{
		"sleep 600":                           "no answer in 500ms",
		"echo broken >&2; exit 3":             `ended (exit status 3), saying "broken"`,
		"while read x; do echo = a1; done":    `illegal move at ply`,
		"while read x; do echo ? sorry; done": `it refused: sorry`,
	} {
		// Its child holds a pipe open for as long as it lives.
		dir := t.TempDir()
		must.Do(os.WriteFile(filepath.Join(dir, "engine"), []byte("exec 3>pipe; sleep 600 >&3 2>&3 &\n"+fault), 0o600))
		must.Do(command(t, "mkfifo", "", filepath.Join(dir, "pipe")).Run())
		ended := make(chan struct{})
		go func() { must.Get(os.ReadFile(filepath.Join(dir, "pipe"))); close(ended) }()
		match := command(t, "spar", "match othello wpc --games 1", "gtp:sh engine,timeout=500ms")
		match.Dir = dir
		if output, err := match.CombinedOutput(); err == nil || !bytes.Contains(output, []byte(saying)) {
			t.Errorf("%s: %v: %s", fault, err, output)
		}
		select {
		case <-ended:
		case <-time.After(time.Minute):
			t.Fatalf("%s: a process is left", fault)
		}
	}
}

func TestOutsideEnginesPlayFromGivenPositions(t *testing.T) {
	for _, test := range []struct{ game, engine, position string }{
		{"othello", "gtp:/usr/games/gtp-rhino -l 1", "------------------X--------XX------OXX-----O-------------------- O"},
		{"chess", "uci:/usr/games/stockfish,UCI_Elo=1400,Move Overhead=5,time=20ms", "4k3/pppp4/8/8/8/8/4PPPP/R3K3 b Q - 0 1"},
		{"breakthrough", "uci:/usr/games/fairy-stockfish", "--------OO----O----------------------------X-----X-----X-------- O"},
	} {
		t.Run(test.game, func(t *testing.T) {
			program, _, _ := strings.Cut(strings.Fields(test.engine)[0][4:], ",")
			_, err := exec.LookPath(program)
			must.Have(t, program, err)
			openings := filepath.Join(t.TempDir(), "openings")
			must.Do(os.WriteFile(openings, []byte(test.position), 0o600))
			if games := record(t, test.game, "wpc", test.engine, "--games=4", "--workers=1", "--openings", openings); bytes.Count(games, []byte(test.position)) != 4 {
				t.Errorf("it played %s", games)
			}
			for option, saying := range map[string]string{",UCI_Elo=5": "a whole number from", ",UCI_Elf=1500": `"UCI_Elo"`} {
				said, _ := command(t, "spar", "match "+test.game+" wpc", test.engine+option).CombinedOutput()
				if test.game == "chess" && !bytes.Contains(said, []byte(saying)) {
					t.Errorf("%s: %s", option, said)
				}
			}
		})
	}
}
