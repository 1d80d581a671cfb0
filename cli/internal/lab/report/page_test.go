package report

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/dev/must"
)

func TestAnOldPagesFilesGoOnlyOnceTheNewPageIsWritten(t *testing.T) {
	dir, old := t.TempDir(), &Page{Title: "Before"}
	old.Passage("method", "It was so.")
	must.Do(old.Save(dir))
	method := filepath.Join(dir, Folder, "method.tex")
	next := &Page{Title: "Afterwards"}
	next.Passage("result", "It is so.")
	obstacle := filepath.Join(dir, Folder, "result.tex")
	must.Do(os.Mkdir(obstacle, 0o700))
	must.Fail(t, next.Save(dir), "result.tex")
	if !files.Has(method) {
		t.Error("a file is removed while the page links to it")
	}
	must.Do(os.Remove(obstacle))
	must.Do(next.Save(dir))
	if files.Has(method) {
		t.Error("a file of the old page stays")
	}
}
