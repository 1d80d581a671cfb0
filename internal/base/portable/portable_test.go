package portable_test

import (
	"math"
	"testing"

	"github.com/spar/spar/internal/base/portable"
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
