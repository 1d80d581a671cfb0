package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

func TestAnOldPagesFilesGoOnlyOnceTheNewPageIsWritten(t *testing.T) {
	dir, old := t.TempDir(), &Page{Title: "Before"}
	old.Passage("method", "It was so.")
	must.Do(old.Save(dir))
	removed := 0
	must.Do((&Page{Title: "Afterwards"}).save(dir, func(name string) error {
		removed++
		if !strings.Contains(string(must.Get(os.ReadFile(filepath.Join(dir, File)))), "Afterwards") {
			t.Errorf("%s is removed while the page links to it", name)
		}
		return nil
	}))
	if removed != 1 {
		t.Errorf("%d files are removed", removed)
	}
}
