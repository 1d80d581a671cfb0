package web

import (
	"embed"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/spar/spar/internal/base/files"
)

// The files of a static site that are made for it.
const (
	ProgramFile = "spar.wasm"
	supportFile = "wasm_exec.js"
	bundleFile  = "agent.bin"
)

// static has the other back end, whose backend.js takes the place of the page's.
//
//go:embed static
var static embed.FS

// fixedFiles returns those that every static site has, by name.
func fixedFiles() map[string][]byte {
	contents := map[string][]byte{}
	for _, folder := range []embed.FS{page, static} {
		paths, _ := fs.Glob(folder, "*/*") // the pattern is valid
		for _, file := range paths {
			contents[path.Base(file)], _ = folder.ReadFile(file) // it is embedded
		}
	}
	delete(contents, "follow.js") // there are no reports
	return contents
}

// StaticFiles returns the names of all the files of a static site.
func StaticFiles() []string {
	return append([]string{ProgramFile, supportFile, bundleFile}, slices.Sorted(maps.Keys(fixedFiles()))...)
}

// WriteStatic completes the site in a folder that has the [ProgramFile]. Support is the script that came with
// the Go that compiled it.
func WriteStatic(dir string, bundle, support []byte) error {
	contents := map[string][]byte{filepath.Join(dir, supportFile): support, filepath.Join(dir, bundleFile): bundle}
	for name, data := range fixedFiles() {
		contents[filepath.Join(dir, name)] = data
	}
	return files.WriteAll(contents)
}
