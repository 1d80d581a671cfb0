//go:build thorough

package portable_test

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

// The compiler fuses most readily for arm64, so its listing for that shows every place at risk.
func TestNothingThatReachesAChampionFusesAMultiplyAndAnAdd(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S",
		"./games/...", "./search", "./models", "./opponents", "./agents", "./learn", "./evolve/...", "./rl",
		"./internal/base/random", "./internal/gym", "./internal/base/portable", "./internal/base/kernel")
	build.Dir, build.Env = must.Root(), append(os.Environ(), "GOARCH=arm64")
	listing := must.Get(build.CombinedOutput())
	if !regexp.MustCompile(`\tFMUL[SD]\t`).Match(listing) {
		t.Fatal("the listing shows no multiplication at all")
	}
	for _, line := range regexp.MustCompile(`\(\S+\)\tFN?M(ADD|SUB)[SD]\t`).FindAll(listing, -1) {
		t.Errorf("fused: %s", line)
	}
}
