package portable_test

import (
	"math"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/spar/spar/internal/must"
	"github.com/spar/spar/internal/portable"
)

func TestFunctionsAreCloseToTheStandardLibrarys(t *testing.T) {
	for x := -30.0; x < 30; x += 0.0137 {
		if got, want := portable.Exp(x), math.Exp(x); math.Abs(got/want-1) > 1e-13 {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
		if got := portable.Log(math.Exp(x)); math.Abs(got-x) > 1e-13 {
			t.Fatalf("Log(e^%v) = %v", x, got)
		}
		if got, want := portable.Tanh(float32(x)), math.Tanh(x); math.Abs(float64(got)-want) > 1e-4 {
			t.Fatalf("Tanh(%v) = %v, want %v", x, got, want)
		}
	}
}

// The compiler fuses most readily for arm64, so its listing for that shows every place at risk.
func TestNothingThatReachesAChampionFusesAMultiplyAndAnAdd(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles for another processor")
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S",
		"./games/...", "./search", "./models", "./opponents", "./agents", "./learn", "./evolve/...", "./rl",
		"./internal/chance", "./internal/portable", "./internal/kernel")
	build.Dir, build.Env = must.Root(), append(os.Environ(), "GOARCH=arm64")
	listing := must.Get(build.CombinedOutput())
	if !regexp.MustCompile(`\tFMUL[SD]\t`).Match(listing) {
		t.Fatal("the listing shows no multiplication at all")
	}
	for _, line := range regexp.MustCompile(`\(\S+\)\tFN?M(ADD|SUB)[SD]\t`).FindAll(listing, -1) {
		t.Errorf("fused: %s", line)
	}
}
