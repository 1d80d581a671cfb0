package promises

import (
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

// mayFuse has the files and folders whose numbers are only shown to people, and never reach a game or a model.
var mayFuse = []string{
	"arena/ratings.go", "arena/sprt.go", "cli/internal/lab/report/", "cli/internal/lab/stats/", "cli/internal/lab/compare/",
}

// The compiler fuses most readily for arm64, so its listing for that shows every place at risk.
func TestNothingThatReachesAChampionFusesAMultiplyAndAnAdd(t *testing.T) {
	must.BeThorough(t, "it compiles every package for arm64")
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", "./...")
	build.Dir = must.Root()
	build.Env = append(os.Environ(), "GOARCH=arm64")
	listing, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("GOARCH=arm64 go build ./... fails: %v", err)
	}
	if !regexp.MustCompile(`\tFMUL[SD]\t`).Match(listing) {
		t.Fatal("the listing shows no multiplication at all")
	}
	fused := regexp.MustCompile(`\((\S+)\)\tFN?M(?:ADD|SUB)[SD]\t`)
	for _, section := range strings.Split(string(listing), "# "+module)[1:] {
		name, code, _ := strings.Cut(section, "\n")
		for _, match := range fused.FindAllStringSubmatch(code, -1) {
			// Code that was inlined from elsewhere counts as the package's own.
			place := name + "/" + path.Base(match[1])
			if !slices.ContainsFunc(mayFuse, func(prefix string) bool { return strings.HasPrefix(place, prefix) }) {
				t.Errorf("%s fuses at %s: convert the product, as in float32(a*b) + c", name, match[1])
			}
		}
	}
}
