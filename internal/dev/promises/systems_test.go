package promises

import (
	"bytes"
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

// listed has the keys of "go list -json" that checking a package's types takes.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string // of the packages that the standard library vendors
	Standard        bool
}

// imports gives a package those that were checked before it.
type imports struct {
	listed
	known map[string]*types.Package
}

func (i imports) Import(path string) (*types.Package, error) {
	return i.known[cmp.Or(i.ImportMap[path], path)], nil
}

// A system only chooses among Go files, so types show what a build would, in a small part of its time.
// The assembly depends on the processor alone, and the tests of cmd/spar link it for amd64 and arm64.
func TestEveryPackageHasSoundTypesOnMacOSAndWindows(t *testing.T) {
	must.BeThorough(t, "it reads every dependency twice")
	for system, processor := range map[string]string{"darwin": "arm64", "windows": "amd64"} {
		command := exec.CommandContext(t.Context(), "go", "list", "-deps", "-json", "./...")
		command.Dir, command.Stderr = must.Root(), os.Stderr
		command.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0")
		known, positions := map[string]*types.Package{"unsafe": types.Unsafe}, token.NewFileSet()
		// Each package is listed after those that it imports.
		for list := json.NewDecoder(bytes.NewReader(must.Get(command.Output()))); list.More(); {
			var p listed
			must.Do(list.Decode(&p))
			if p.ImportPath == "unsafe" {
				continue
			}
			var files []*ast.File
			for _, name := range p.GoFiles {
				files = append(files, must.Get(parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)))
			}
			config := types.Config{Importer: imports{p, known}, Sizes: types.SizesFor("gc", processor), IgnoreFuncBodies: p.Standard}
			result, err := config.Check(p.ImportPath, positions, files, nil)
			if err != nil {
				t.Fatalf("on %s: %v", system, err)
			}
			known[p.ImportPath] = result
		}
	}
}
