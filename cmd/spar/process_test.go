//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spar/spar/internal/dev/must"
)

// shortRuns are a run of each learner in which every kind of arithmetic occurs.
// The largest models search one ply, since measuring them at two takes minutes on an emulator.
var shortRuns = []string{
	"evolve othello --generations 12 --population 10 --trials 4 --set add-node=0.5 --set add-link=0.8 --set activation=tanh",
	"evolve checkers --recipe lamarck-strong --depth 1 --generations 6 --population 8 --trials 2 --set graft=0.5 --set fit-games=10 --set fit-steps=10",
	"evolve hex-5 --recipe lamarck --generations 3 --set fit-games=20 --set fit-steps=10",
	"evolve othello-6 --recipe shapes --depth 1 --budget 100 --set tuple-cells=3 --set reads=16 --set mutants=5 --set yardstick=random",
	"evolve othello-6 --recipe hyperneat --depth 1 --generations 3 --population 4 --trials 2 --set add-node=1",
	"train hex-5 --rounds 3 --set round-games=20",
	"cmaes checkers --generations 3 --population 6 --trials 2 --opponent mcts,nodes=5 --opponent wpc,search=mcts,nodes=5",
	"train othello --depth 1 --rounds 4 --set round-games=20",
	"train othello --recipe league --rounds 2 --set round-games=20",
	"train checkers --model linear --rounds 2 --set round-games=10",
	"train othello --recipe strong --depth 1 --rounds 2 --set round-games=20 --set tuple-cells=4",
	"train checkers --recipe garcia-reinforced --budget 20 --set teacher-states=1000 --set teacher-epochs=2",
}

func command(t testing.TB, program, args string, more ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), program, append(strings.Fields(args), more...)...)
}

func champion(dir string) []byte { return must.Get(os.ReadFile(filepath.Join(dir, "champion.json"))) }

// startRun starts a run that would go on for ever, and waits for its first checkpoint.
func startRun(t *testing.T, args string) (run *exec.Cmd, dir string, stderr *bytes.Buffer) {
	dir, stderr = t.TempDir(), new(bytes.Buffer)
	run = command(t, "spar", args, "--out", dir)
	run.Stderr = stderr
	must.Do(run.Start())
	for range 3000 {
		if _, err := os.Stat(filepath.Join(dir, "metrics.csv")); err == nil {
			return run, dir, stderr
		}
		time.Sleep(20 * time.Millisecond)
	}
	t.Fatalf("there is no checkpoint after a minute: %s", stderr)
	return nil, "", nil
}

const endless = "evolve othello --population 4 --trials 20 --depth 3 --generations 1000000"

func TestAKilledRunGoesOnToTheSameChampion(t *testing.T) {
	must.BeThorough(t, "it plays each run twice, well past a checkpoint")
	killAndResume(t, endless, "--generations=")
	killAndResume(t, "train checkers --set round-games=20 --set play-depth=3 --depth 1 --rounds 1000000", "--rounds=")
}

func killAndResume(t *testing.T, endless, lengthFlag string) {
	run, dir, _ := startRun(t, endless)
	must.Do(run.Process.Kill())
	_ = run.Wait()

	// It may have saved once more than its metrics show.
	steps := 2*bytes.Count(must.Get(os.ReadFile(filepath.Join(dir, "metrics.csv"))), []byte("\n")) + 5
	length, straight := fmt.Sprint(lengthFlag, steps), t.TempDir()
	must.Get(command(t, "spar", "resume", dir, length).Output())
	must.Get(command(t, "spar", endless, length, "--out", straight).Output())
	if !bytes.Equal(champion(dir), champion(straight)) {
		t.Error("the champions differ")
	}
}

func TestARunHoldsItsFolderAndAnInterruptSaysHowToGoOn(t *testing.T) {
	run, dir, stderr := startRun(t, endless+" --workers 1")
	if output, err := command(t, "spar", "resume", dir).CombinedOutput(); err == nil || !bytes.Contains(output, []byte("in use")) {
		t.Errorf("a second process got %v: %s", err, output)
	}
	must.Do(run.Process.Signal(syscall.SIGINT))
	must.Fail(t, run.Wait(), "exit status 130")
	if !strings.Contains(stderr.String(), "resume "+dir) {
		t.Errorf("it said %q", stderr)
	}
}

func TestAFullDiskLeavesTheEarlierCheckpointWhole(t *testing.T) {
	dir, straight := t.TempDir(), t.TempDir()
	must.Get(command(t, "spar", shortRuns[0], "--population=100", "--generations=2", "--out", dir).Output())
	before := must.Get(os.ReadFile(filepath.Join(dir, "checkpoint.gz")))
	// The limit lets the small files through, and stops the checkpoint half way.
	output, err := command(t, "sh", "-c", `trap "" XFSZ; ulimit -f 16; exec spar resume "$0" --generations 3`, dir).CombinedOutput()
	if err == nil || !bytes.Contains(output, []byte("checkpoint.gz")) {
		t.Fatalf("it ended with %v: %s", err, output)
	}
	if !bytes.Equal(before, must.Get(os.ReadFile(filepath.Join(dir, "checkpoint.gz")))) {
		t.Error("the checkpoint changed")
	}
	must.Get(command(t, "spar", "resume", dir).Output())
	must.Get(command(t, "spar", shortRuns[0], "--population=100", "--generations=3", "--out", straight).Output())
	if !bytes.Equal(champion(dir), champion(straight)) {
		t.Error("the champions differ")
	}
}
