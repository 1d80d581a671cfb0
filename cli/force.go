package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/internal/base/files"
)

func forceFlag() urfave.Flag { return switchFlag("force", "replace the file if it exists") }

// checkNew refuses a path at which [files.Create] would fail, or would replace a file without --force.
func checkNew(c *urfave.Context, path string) error {
	info, err := os.Stat(path)
	exists := err == nil
	switch {
	case path == "":
		return wrongCall{errors.New("the name of the file to write is empty")}
	case !files.Has(filepath.Dir(path)):
		return wrongCall{fmt.Errorf("there is no folder %s", filepath.Dir(path))}
	case exists && info.IsDir():
		return wrongCall{fmt.Errorf("%s is a folder: name a file", path)}
	case exists && !files.IsStream(path) && !c.Bool("force"):
		return wrongCall{fmt.Errorf("%s exists already: choose another name, or give --force to replace it", path)}
	}
	return nil
}
