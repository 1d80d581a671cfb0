//go:build !js

package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
)

// forceFlag is the switch that lets another flag name a file that exists.
func forceFlag(flag string) urfave.Flag {
	return switchFlag("force", "replace the file that --"+flag+" names, if it exists")
}

// checkNew refuses a path at which [files.Create] would fail, or would replace a file without --force.
// Even --force does not replace one of the command's inputs.
func checkNew(c *urfave.Context, path string, inputs []string) error {
	info, err := os.Stat(path)
	exists := err == nil
	isSame := func(input string) bool {
		other, err := os.Stat(input)
		return err == nil && os.SameFile(info, other)
	}
	switch {
	case path == "":
		return wrongCall{errors.New("the name of the file to write is empty")}
	case !files.Has(filepath.Dir(path)):
		return wrongCall{fmt.Errorf("there is no folder %s", filepath.Dir(path))}
	case exists && info.IsDir():
		return wrongCall{fmt.Errorf("%s is a folder: name a file", path)}
	case exists && slices.ContainsFunc(inputs, isSame):
		return wrongCall{fmt.Errorf("%s is also being read: write to another file", path)}
	case exists && !files.IsStream(path) && !c.Bool("force"):
		return wrongCall{fmt.Errorf("%s exists already: choose another name, or give --force to replace it", path)}
	}
	return nil
}

// agentFiles returns the paths that some agents may be read from.
func (p *program) agentFiles(specs ...string) (paths []string) {
	for _, spec := range specs {
		name, _ := names.Split(spec)
		paths = append(paths, p.agents.File(name), names.Option(spec, "book"))
	}
	return paths
}
