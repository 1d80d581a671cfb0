// Package docs_test follows the manual's walk-throughs word for word.
package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/dev/must"
)

var block = regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\n\n```go|```(sh|text))\n(.*?)```")

// follow saves a page's files and runs its commands, in a folder beside the repository. A block of text
// must be what the commands before it have printed.
func follow(t *testing.T, page string) (dir, output string) {
	must.BeThorough(t, "it links programs and runs them at full size")
	_, err := exec.LookPath("sh")
	must.Have(t, "a shell", err)
	t.Parallel()
	parent := t.TempDir()
	dir = filepath.Join(parent, "mine")
	must.Do(os.Mkdir(dir, 0o777))
	must.Do(os.Symlink(must.Root(), filepath.Join(parent, "spar")))
	text, bin := string(must.Get(os.ReadFile(page))), filepath.Join(parent, "bin")
	run := func(dir, script string) string {
		// Go would compile all of Spar again for each link to it.
		script = strings.ReplaceAll(script, "go work init . ../spar", "go work init . "+names.ShellWord(must.Root()))
		shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
		shell.Dir = dir
		shell.Env = append(os.Environ(), "GOBIN="+bin, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
		printed, err := shell.CombinedOutput()
		if err != nil {
			t.Fatalf("%s\n%v: %s", script, err, printed)
		}
		return string(printed)
	}
	if strings.Contains(text, "```sh\nspar ") {
		run(must.Root(), "go install ./cmd/spar")
	}
	var printed string
	for _, match := range block.FindAllStringSubmatch(text, -1) {
		name, kind, body := match[1], match[2], match[3]
		switch kind {
		case "sh":
			printed = run(dir, body)
			output += printed
		case "text":
			if !shows(body, printed) {
				t.Errorf("the page shows\n%s\nand the commands print\n%s", body, printed)
			}
		default:
			file := filepath.Join(dir, name)
			must.Do(os.MkdirAll(filepath.Dir(file), 0o777))
			must.Do(os.WriteFile(file, []byte(body), 0o666))
		}
	}
	return dir, output
}

// shows reports whether an excerpt is part of some output. An ellipsis stands for any text.
func shows(excerpt, output string) bool {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	rest := squeezed(output)
	for piece := range strings.SplitSeq(excerpt, "…") {
		var found bool
		if _, rest, found = strings.Cut(rest, squeezed(piece)); !found {
			return false
		}
	}
	return true
}

func TestTheFirstAgentIsAsItsGuideShows(t *testing.T) { follow(t, "first-agent.md") }

func TestTheFirstComparisonIsAsItsGuideShows(t *testing.T) {
	dir, _ := follow(t, "first-comparison.md")
	page := string(must.Get(os.ReadFile("first-comparison.md")))
	for _, file := range regexp.MustCompile(`\{(study/.*)\}`).FindAllStringSubmatch(page, -1) {
		if _, err := os.Stat(filepath.Join(dir, file[1])); err != nil {
			t.Error(err)
		}
	}
}

// builds follows a page, whose files must end as those of an example.
func builds(t *testing.T, page, example string, files ...string) {
	dir, _ := follow(t, page)
	for _, file := range files {
		if string(must.Get(os.ReadFile(filepath.Join(dir, file)))) != string(must.Get(os.ReadFile(filepath.Join("../examples", example, file)))) {
			t.Errorf("its %s differs from the example's", file)
		}
	}
}

func TestAddingAGameBuildsTheExample(t *testing.T) {
	builds(t, "adding-a-game.md", "connect4", "rules.go", "main.go")
}

func TestABoardOfPointsAndLinesBuildsTheExample(t *testing.T) {
	builds(t, "graph-board.md", "morris", "board.go", "rules.go", "spec.go", "main.go")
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
