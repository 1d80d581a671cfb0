package docs_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

// release1 returns the folders of the programs in release 1's manual, which are never edited.
func release1() (dirs []string) {
	const parent = "./testdata/release-1/"
	for _, program := range must.Get(os.ReadDir(parent)) {
		dirs = append(dirs, parent+program.Name())
	}
	return dirs
}

// Linking takes seconds for each program, so running them is left to the thorough tests.
func TestTheProgramsOfRelease1Compile(t *testing.T) {
	compile := exec.CommandContext(t.Context(), "go", append([]string{"list", "-export"}, release1()...)...)
	if printed, err := compile.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, printed)
	}
}
