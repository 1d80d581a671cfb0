// Package must shortens tests.
package must

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Get returns a value whose making is not expected to fail.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}

// Do panics at an error, which fails the test with the line that it came from.
func Do(err error) {
	if err != nil {
		panic(err)
	}
}

// Fail checks that there is an error, and that it says something.
func Fail(t testing.TB, err error, saying string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), saying) {
		t.Errorf("got error %v, want one that says %q", err, saying)
	}
}

// Have skips a test that lacks something from outside the repository. In CI it fails the test.
func Have(t testing.TB, what string, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("CI must have %s: %v", what, err)
	} else if err != nil {
		t.Skipf("it needs %s: %v", what, err)
	}
}

// BeThorough skips a slow test unless it is built with the tag thorough.
func BeThorough(t testing.TB, why string) {
	t.Helper()
	if !Thorough {
		t.Skipf("%s: give -tags thorough", why)
	}
}

// Root returns the top folder of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Data returns the path of one of the other people's files that lie beside the repository.
func Data(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", "data", name)
	_, err := os.Stat(path)
	Have(t, "../shared/data/"+name+", whose source docs/contributing.md gives", err)
	return path
}
