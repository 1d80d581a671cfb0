//go:build linux && thorough

package main

import (
	"bytes"
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/dev/must"
)

// fingerprint is that of the exact search. A redesign or a speed-up leaves it as it is.
const fingerprint = "5813fb62a61368dd"

func TestEveryBuildGivesTheSameChampionsAndFingerprint(t *testing.T) {
	_, err := exec.LookPath("qemu-aarch64")
	must.Have(t, "qemu-user", err)
	t.Parallel()
	// The test for fused arithmetic has the same flag, so the two share their compiled packages.
	arm64 := filepath.Join(t.TempDir(), "spar")
	must.Get(command(t, "env", "GOARCH=arm64 go build -gcflags=../../...=-S -o", arm64, ".").Output())
	var want []byte
	for i, variant := range []struct {
		runner, program, workers string
		isPlain                  bool // it runs no assembly
	}{
		{"env", "spar", "1", false},
		{"env GODEBUG=cpu.fma=off,cpu.avx512f=off", "spar", "2", false},
		{"env GODEBUG=cpu.avx2=off", "spar", "3", true},
		{"qemu-aarch64", arm64, "2", true},
	} {
		run := func(args string, more ...string) []byte {
			var said bytes.Buffer
			program := command(t, "env", variant.runner, slices.Concat([]string{variant.program}, strings.Fields(args), more)...)
			program.Stderr = &said
			printed, err := program.Output()
			if err != nil {
				t.Fatalf("%+v: %s: %v: %s", variant, args, err, &said)
			}
			return printed
		}
		bench := decode[struct {
			Fingerprint string
			Vector      bool
		}](run("bench --json"))
		if bench.Fingerprint != fingerprint {
			t.Errorf("%+v has the fingerprint %s, not %s", variant, bench.Fingerprint, fingerprint)
		}
		if variant.isPlain && bench.Vector {
			t.Errorf("%+v runs vector code", variant)
		}
		var got []byte
		for _, args := range shortRuns {
			dir := t.TempDir()
			run(args, "--workers", variant.workers, "--out", dir)
			got = append(got, champion(dir)...)
		}
		for _, game := range []string{"othello", "checkers"} { // which have vector code
			record := filepath.Join(t.TempDir(), "games.txt")
			run("match --games 20 --record", record, game, "wpc,nodes=500", "wpc,nodes=200,search=selective")
			got = append(got, must.Get(os.ReadFile(record))...)
		}
		if i == 0 {
			want = got
		} else if !bytes.Equal(got, want) {
			t.Errorf("%+v gave other results", variant)
		}
	}
}

var kills = flag.Int("kills", 3, "how often to kill each command")

// champions returns every champion in and below a folder.
func champions(dir string) (all []byte) {
	must.Do(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "champion.json" {
			all = append(all, must.Get(os.ReadFile(path))...)
		}
		return err
	}))
	return all
}

func TestWorkKilledAtRandomMomentsEndsWithTheSameChampions(t *testing.T) {
	t.Parallel()
	for _, args := range []string{
		"evolve othello --budget 30000 --population 20 --trials 40",
		"train checkers --budget 2500",
		"compare othello --budget 1000 --seeds 2 --games 200",
	} {
		straight, rng := t.TempDir(), rand.New(rand.NewPCG(1, 1))
		output(t, args, "--out", straight)
		for killed := 0; killed < *kills; {
			dir := t.TempDir()
			for finished := false; !finished; {
				run := command(t, "spar", args+" --workers 1 --out", dir)
				if files.Has(dir+"/run.json") || files.Has(dir+"/study.json") {
					run = command(t, "spar", "resume --workers 1", dir)
				}
				var said bytes.Buffer
				run.Stderr = &said
				must.Do(run.Start())
				if killed < *kills { // at any time until well after a checkpoint is due
					defer time.AfterFunc(time.Duration(rng.Int64N(int64(3500*time.Millisecond))), func() { _ = run.Process.Kill() }).Stop()
				}
				finished = run.Wait() == nil
				if !run.ProcessState.Exited() {
					killed++
				} else if !finished {
					t.Fatalf("%s, after %d kills: %s", args, killed, &said)
				}
			}
			if want := champions(straight); len(want) == 0 || !bytes.Equal(champions(dir), want) {
				t.Errorf("%s: after %d kills the champions differ", args, killed)
			}
		}
	}
}
