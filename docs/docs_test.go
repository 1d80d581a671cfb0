// Package docs_test follows the manual's walk-throughs word for word.
package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

var block = regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\n\n```go|```sh)\n(.*?)```")

// follow saves a page's files and runs its commands, in a folder beside the repository.
func follow(t *testing.T, page string) (dir, output string) {
	must.BeThorough(t, "it links programs and runs them at full size")
	_, err := exec.LookPath("sh")
	must.Have(t, "a shell", err)
	t.Parallel()
	dir = filepath.Join(t.TempDir(), "mine")
	must.Do(os.Mkdir(dir, 0o777))
	must.Do(os.Symlink(must.Root(), filepath.Join(dir, "..", "spar")))
	for _, match := range block.FindAllStringSubmatch(string(must.Get(os.ReadFile(page))), -1) {
		if file := filepath.Join(dir, match[1]); match[1] != "" {
			must.Do(os.MkdirAll(filepath.Dir(file), 0o777))
			must.Do(os.WriteFile(file, []byte(match[2]), 0o666))
			continue
		}
		shell := exec.CommandContext(t.Context(), "sh", "-ec", match[2])
		shell.Dir = dir
		printed, err := shell.CombinedOutput()
		if output += string(printed); err != nil {
			t.Fatalf("%s\n%v: %s", match[2], err, printed)
		}
	}
	return dir, output
}

func TestAddingAGameBuildsTheExample(t *testing.T) {
	dir, output := follow(t, "adding-a-game.md")
	if !strings.Contains(output, "823536 positions") || !strings.Contains(output, "Red to move") {
		t.Errorf("it printed %s", output)
	}
	for _, file := range []string{"rules.go", "main.go"} {
		if string(must.Get(os.ReadFile(filepath.Join(dir, file)))) != string(must.Get(os.ReadFile("../examples/connect4/"+file))) {
			t.Errorf("its %s differs from the example's", file)
		}
	}
}

func TestANewGameBuildsAndTakesItsNextCommands(t *testing.T) {
	must.BeThorough(t, "it links programs")
	t.Parallel()
	run := func(dir string, args ...string) string {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir = dir
		printed, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("go %v: %v: %s", args, err, printed)
		}
		return string(printed)
	}
	dir := filepath.Join(t.TempDir(), "mine")
	if advice := run(must.Root(), "run", "./cmd/spar", "new", dir); !strings.Contains(advice, "go run . check mine") {
		t.Errorf("it advises: %s", advice)
	}
	run(dir, "run", ".", "check", "mine")
	run(dir, "run", ".", "train", "mine", "--budget", "300", "--out", "trained")
}

func TestTheLibraryProgramsRun(t *testing.T) {
	if _, output := follow(t, "library.md"); !regexp.MustCompile(`(?s)mobility,depth=3 against first.*\nc[3-7]\n\{Value:`).MatchString(output) {
		t.Errorf("they printed %s", output)
	}
}

func TestAddingALearnerQuotesTheExample(t *testing.T) {
	example := string(must.Get(os.ReadFile("../examples/learner/main.go")))
	quotes := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllSubmatch(must.Get(os.ReadFile("adding-a-learner.md")), -1)
	if len(quotes) == 0 {
		t.Fatal("it quotes nothing")
	}
	for _, quote := range quotes {
		if !strings.Contains(example, string(quote[1])) {
			t.Errorf("the example does not have %s", quote[1])
		}
	}
}
