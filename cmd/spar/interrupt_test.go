//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spar/spar/internal/dev/must"
)

// awaitRecords waits until the files in a folder are past a size, which it returns.
func awaitRecords(t *testing.T, dir string, size int64) int64 {
	for range 6000 {
		for _, entry := range must.Get(os.ReadDir(dir)) {
			if info, err := entry.Info(); err == nil && info.Size() > size {
				return info.Size()
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("no more games are recorded after a minute")
	return 0
}

// stops are the ways to stop a command. Each readies it, and returns what stops it.
var stops = map[string]func(run *exec.Cmd) func() error{
	"SIGINT":  bySignal(syscall.SIGINT),
	"SIGTERM": bySignal(syscall.SIGTERM),
	"SIGHUP":  bySignal(syscall.SIGHUP),
	"stdout": func(run *exec.Cmd) func() error {
		run.Stdout, run.Stderr = nil, run.Stdout
		return must.Get(run.StdoutPipe()).Close
	},
	"stderr": func(run *exec.Cmd) func() error { return must.Get(run.StderrPipe()).Close },
}

func bySignal(number syscall.Signal) func(*exec.Cmd) func() error {
	return func(run *exec.Cmd) func() error {
		return func() error { return run.Process.Signal(number) }
	}
}

// contestResult has what a match or a tournament prints.
type contestResult struct {
	Partial   bool
	Games     int
	Score     float64
	Pairings  []contestResult
	Standings []struct{ Elo float64 }
}

func readResult(output []byte) (r contestResult) {
	_, object, _ := bytes.Cut(output, []byte("{"))
	must.Do(json.NewDecoder(io.MultiReader(strings.NewReader("{"), bytes.NewReader(object))).Decode(&r))
	return r
}

func TestAStoppedContestIsTheShorterContest(t *testing.T) {
	for _, contest := range []string{
		"match othello wpc,depth=1 random",
		"match othello wpc,depth=1 wpc,depth=1 --sprt=-0.01,0.01",
		"tournament othello wpc,depth=1 random wpc",
	} {
		for name, ready := range stops {
			t.Run(contest+" "+name, func(t *testing.T) {
				if name == "SIGHUP" && signal.Ignored(syscall.SIGHUP) {
					t.Skip("the tests run under nohup")
				}
				var output bytes.Buffer
				stopped, short := filepath.Join(t.TempDir(), "games.ggf"), filepath.Join(t.TempDir(), "games.ggf")
				run := command(t, "spar", contest, "--json", "--games=3000000", "--record", stopped)
				run.Stdout = &output
				stop := ready(run)
				must.Do(run.Start())
				awaitRecords(t, filepath.Dir(stopped), 0)
				must.Do(stop())
				must.Fail(t, run.Wait(), "exit status 130")

				got := readResult(output.Bytes())
				games := got.Games
				if len(got.Pairings) > 0 {
					games = got.Pairings[0].Games
				}
				if !got.Partial || games%2 != 0 {
					t.Fatalf("it printed %s", &output)
				}
				rerun := command(t, "spar", contest, "--json", fmt.Sprint("--games=", games), "--record", short)
				want := readResult(must.Get(rerun.Output()))
				want.Partial = true
				if !reflect.DeepEqual(got, want) {
					t.Errorf("got %+v, want %+v", got, want)
				}
				if !bytes.Equal(must.Get(os.ReadFile(stopped)), must.Get(os.ReadFile(short))) {
					t.Error("the records differ")
				}
			})
		}
	}
}

func TestAKilledMatchLeavesWholeGamesUnderTheNameGiven(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.ggf")
	run := command(t, "spar", "match othello wpc random --games 9000000 --record", path)
	must.Do(run.Start())
	awaitRecords(t, filepath.Dir(path), 0)
	must.Do(run.Process.Kill())
	must.Fail(t, run.Wait(), "killed")
	if read := readResult(must.Get(command(t, "spar", "records othello --json", path).Output())); read.Games == 0 {
		t.Error("no game was kept")
	}
}

func TestUnderNohupAMatchOutlivesAHangUp(t *testing.T) {
	var output bytes.Buffer
	dir := t.TempDir()
	run := command(t, "sh", "-c", `trap "" HUP; exec spar match othello wpc random --games 9000000 --record "$0"/games`, dir)
	run.Stdout = &output
	must.Do(run.Start())
	size := awaitRecords(t, dir, 0)
	must.Do(run.Process.Signal(syscall.SIGHUP))
	awaitRecords(t, dir, size+1<<20)
	must.Do(run.Process.Signal(syscall.SIGTERM))
	must.Fail(t, run.Wait(), "exit status 130")
	if !strings.HasPrefix(output.String(), "This result is partial") {
		t.Errorf("it printed %s", &output)
	}
}
