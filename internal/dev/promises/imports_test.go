// Package promises holds the tests of what Spar promises as a whole: its floors, and that what a release
// showed or stored keeps working.
package promises

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

const module = "github.com/spar/spar/"

// list returns what "go list" says of some packages, a line for each, without the module's name.
func list(t *testing.T, format string, args ...string) []string {
	command := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", format}, args...)...)
	command.Dir = must.Root()
	return strings.Split(strings.ReplaceAll(strings.TrimSpace(string(must.Get(command.Output()))), module, ""), "\n")
}

// algorithms never import each other. What they share lies in the folders above them, or beside.
var algorithms = []string{"evolve/neat", "evolve/lamarck", "evolve/shapes", "evolve/cmaes", "rl/dqn", "rl/td"}

var learners = []string{"evolve", "rl"}

// floors has the folders of each floor, from the bottom up. A package imports only from its own floor and below.
var floors = [][]string{
	{"internal/base"},
	{"games"},
	{"search"},
	{"models"},
	{"opponents"},
	{"internal/formats"},
	{"internal/play"},
	{"agents"},
	{"arena"},
	{"learn"},
	learners,
	{"recipes"},
	{"cli/internal/lab"},
	{"cli/internal/papers"},
	{"cli/internal/ui"},
	{"cli"},
	{"cmd/spar"},
	{"examples", "docs", "internal/dev"}, // no part of the program
}

// within reports whether a package is in or below a folder.
func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

// folderOf returns which of some folders has a package, or -1.
func folderOf(name string, folders []string) int {
	return slices.IndexFunc(folders, func(folder string) bool { return within(name, folder) })
}

// floorOf returns the height of a package, or -1 if it has no floor.
func floorOf(name string) int {
	return slices.IndexFunc(floors, func(folders []string) bool { return folderOf(name, folders) >= 0 })
}

// fault says why a package may not import another, or "" if it may.
func fault(name, imported string) string {
	floor := floorOf(name)
	learner, otherLearner := folderOf(name, learners), folderOf(imported, learners)
	isGame := strings.HasPrefix(imported, "games/") && imported != "games/gametest"
	isTerminal := strings.Contains(imported, "urfave") || strings.Contains(imported, "progressbar")
	switch {
	case within(imported, "internal/dev") && !within(name, "internal/dev"):
		return "which is for tests"
	case within(imported, "github.com/nats-io/nats-server"):
		return "which is for tests"
	case floorOf(imported) > floor:
		return "which is on a higher floor"
	case learner >= 0 && otherLearner >= 0 && learner != otherLearner:
		return "which is another learner"
	case folderOf(imported, algorithms) >= 0 && learner >= 0:
		return "which is an algorithm"
	case isGame && floorOf("search") <= floor && floor <= floorOf("recipes"):
		return "which is a particular game"
	case isTerminal && floor < floorOf("cli"):
		return "but only cli knows of flags and terminals"
	}
	return ""
}

func TestEveryPackageHasAFloorAndImportsPointDown(t *testing.T) {
	for _, line := range list(t, "{{.ImportPath}} {{join .Imports ` `}}", "./...") {
		name, imports, _ := strings.Cut(line, " ")
		if floorOf(name) < 0 {
			t.Errorf("%s has no floor: move it to one of those in docs/architecture.md", name)
			continue
		}
		for imported := range strings.FieldsSeq(imports) {
			if why := fault(name, imported); why != "" {
				t.Errorf("%s imports %s, %s", name, imported, why)
			}
		}
	}
}

func TestEachKindOfWrongImportIsFound(t *testing.T) {
	for name, imported := range map[string]string{
		"internal/base/kernel":     "games",
		"cli/internal/lab/runs":    "cli/internal/papers/gp",
		"rl":                       "evolve/genome",
		"evolve/lamarck":           "evolve/neat",
		"internal/formats/records": "games/othello",
		"examples/connect4":        "internal/dev/must",
		"learn":                    "github.com/urfave/cli/v2",
	} {
		if fault(name, imported) == "" {
			t.Errorf("%s may import %s", name, imported)
		}
	}
}
