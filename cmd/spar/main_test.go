package main

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/spar/spar/internal/dev/must"
)

func TestMain(m *testing.M) { testscript.Main(tidying{m}, map[string]func(){"spar": main}) }

// atExit ends what several tests share.
var atExit []func()

type tidying struct{ *testing.M }

func (m tidying) Run() int {
	status := m.M.Run()
	for _, tidy := range atExit {
		tidy()
	}
	return status
}

// TestScripts runs the program as a user would. "exits N ARGS..." wants that status and one line of error.
// "[!thorough] stop" leaves the rest of a script to the thorough tests.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Condition: func(name string) (bool, error) {
			if name != "thorough" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return must.Thorough, nil
		},
	})
}

var oneLine = regexp.MustCompile(`^spar: .*\n$`)

func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("spar", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if text := ts.ReadFile("stderr"); !oneLine.MatchString(text) || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want one line of error and no output, got %q", text)
	}
}
