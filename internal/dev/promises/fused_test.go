package promises

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

// mayFuse has the files and folders whose numbers are only shown to people, and never reach a game or a model.
var mayFuse = []string{
	"arena/ratings.go", "arena/sprt.go", "internal/lab/report/", "internal/lab/stats/",
}

// The compiler fuses most readily for arm64, so its listing for that shows every place at risk.
func TestNothingThatReachesAChampionFusesAMultiplyAndAnAdd(t *testing.T) {
	must.BeThorough(t, "it compiles every package for arm64")
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", "./...")
	build.Dir = must.Root()
	build.Env = append(os.Environ(), "GOARCH=arm64")
	listing := must.Get(build.CombinedOutput())
	if !regexp.MustCompile(`\tFMUL[SD]\t`).Match(listing) {
		t.Fatal("the listing shows no multiplication at all")
	}
	for _, match := range regexp.MustCompile(`\((\S+)\)\tFN?M(?:ADD|SUB)[SD]\t`).FindAllSubmatch(listing, -1) {
		place := strings.TrimPrefix(string(match[1]), filepath.ToSlash(must.Root())+"/")
		if !slices.ContainsFunc(mayFuse, func(prefix string) bool { return strings.HasPrefix(place, prefix) }) {
			t.Errorf("%s fuses: convert the product, as in float32(a*b) + c", place)
		}
	}
}
