// Package promises holds the tests of what Spar promises as a whole: its layers, and that what a release
// exported or stored keeps working.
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

func TestImportsPointOneWay(t *testing.T) {
	layers := []string{"games", "search", "models", "opponents", "agents", "arena", "learn", "evolve", "rl", "recipes", "cli"}
	for _, line := range list(t, "{{.ImportPath}} {{join .Deps ` `}}", "./...") {
		name, deps := strings.Fields(line)[0], strings.Fields(line)[1:]
		top, _, _ := strings.Cut(name, "/")
		layer := slices.Index(layers, top)
		for _, dep := range deps {
			depTop, _, _ := strings.Cut(dep, "/")
			switch {
			case strings.HasPrefix(dep, "github.com/nats-io/nats-server"):
				t.Errorf("%s links the NATS server, which is for tests", name)
			case layer < 0 || top == "cli":
			case slices.Index(layers, depTop) > layer, top == "rl" && depTop == "evolve":
				t.Errorf("%s depends on %s", name, dep)
			case depTop == "games" && dep != depTop:
				t.Errorf("%s knows the game %s", name, dep)
			case strings.Contains(dep, "urfave") || strings.Contains(dep, "progressbar"):
				t.Errorf("%s knows of flags or terminals through %s", name, dep)
			}
		}
	}
}
