//go:build unix && thorough

package docs_test

import (
	"os/exec"
	"regexp"
	"testing"
)

func TestTheProgramsOfRelease1Run(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", append([]string{"build", "-o", dir}, release1()...)...)
	if printed, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	for _, step := range []struct{ command, prints string }{
		{"mine match othello mobility,depth=3 first --games 20", "mobility,depth=3 against first: 20 games"},
		{"mine evolve othello --opponent mobility --set objectives=score,worst --budget 4000 --out run", "champion"},
		{"ask < run/champion.json", `^c[3-7]\n$`},
		{"learn", `^\{Value:(0\.[5-9]|1)`},
		{"connect4-plain check connect4", "connect4"},
		{"connect4-plain perft connect4 7", "823536"},
		{"connect4-plain match connect4 wpc random --games 100", "100 games"},
		{"connect4 check connect4", "connect4"},
		{"connect4 evolve connect4 --budget 20000 --out evolved", "champion"},
		{"connect4 train connect4 --budget 5000 --out trained", "champion"},
		{"connect4 match connect4 evolved trained", "evolved against trained"},
		{"connect4 analyze connect4 trained --moves 4453", "Red to move"},
	} {
		shell := exec.CommandContext(t.Context(), "sh", "-c", "./"+step.command)
		shell.Dir = dir
		printed, err := shell.CombinedOutput()
		if err != nil || !regexp.MustCompile(step.prints).Match(printed) {
			t.Fatalf("%s ended with %v, and should print %q: %s", step.command, err, step.prints, printed)
		}
	}
}
