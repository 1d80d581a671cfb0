//go:build !js

package cli

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	urfave "github.com/urfave/cli/v2"
)

// The starter is a program of this module, so it is built, linted and tested with the rest.
//
//go:embed starter/*.go
var starter embed.FS

const (
	module      = "github.com/spar/spar"
	starterName = "clobber" // as the starter's Spec has it
)

func (p *program) newCommand() *urfave.Command {
	return &urfave.Command{
		Name: "new", ArgsUsage: "NAME",
		Usage:       "write a module with a small working game, to edit",
		Description: "NAME is a new folder, whose last part names the game.",
		Flags:       []urfave.Flag{jsonFlag()},
		Action:      p.newGame,
	}
}

var newGameName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,59}$`)

func (p *program) newGame(c *urfave.Context) error {
	dir := filepath.Clean(c.Args().First())
	name := filepath.Base(dir)
	if !newGameName.MatchString(name) {
		return wrongCall{fmt.Errorf("a game's name is up to 60 lower-case letters, digits and hyphens, unlike %.80q", name)}
	}
	if games.Find(p.games, name) != nil {
		return wrongCall{fmt.Errorf("there is a game named %s already: choose another name, such as my-%[1]s", name)}
	}
	if _, err := os.Lstat(dir); err == nil {
		return wrongCall{fmt.Errorf("%q exists already: choose another name", dir)}
	}
	source, err := fs.Sub(starter, "starter")
	if err == nil {
		err = os.CopyFS(dir, source)
	}
	if err == nil {
		err = writeModule(c.Context, dir, name)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	return p.print(c, newResult{Folder: dir, Game: name})
}

// writeModule names the game, and has the module depend on the Spar that is running.
func writeModule(ctx context.Context, dir, name string) error {
	main := filepath.Join(dir, "main.go")
	text, err := os.ReadFile(main)
	if err != nil {
		return err
	}
	text = bytes.ReplaceAll(text, []byte(strconv.Quote(starterName)), []byte(strconv.Quote(name)))
	if err := os.WriteFile(main, text, 0o644); err != nil {
		return err
	}
	// A path with a dot cannot be taken for a package of the standard library, such as a game named "go".
	heading := "module example.com/" + name
	if version := publishedVersion(); version != "" {
		if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte(heading+"\n"), 0o644); err != nil {
			return err
		}
		_, err := goCommand(ctx, dir, nil, "get", module+"/cli@"+version)
		return err
	}
	return dependOnClone(ctx, dir, heading)
}

// publishedVersion returns Spar's version if the go command downloaded it, and otherwise "".
func publishedVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == module && m.Sum != "" && m.Replace == nil {
			return m.Version
		}
	}
	return ""
}

// dependOnClone takes over the clone's own requirements, so that nothing has to be looked up.
func dependOnClone(ctx context.Context, dir, heading string) error {
	_, thisFile, _, _ := runtime.Caller(0)
	folder, err := sourceFolder(ctx, thisFile, module+"/cli")
	if err != nil {
		return fmt.Errorf("this Spar was built from a clone that cannot be found: run new inside one (%w)", err)
	}
	clone := filepath.Dir(folder)
	requirements, err := os.ReadFile(filepath.Join(clone, "go.mod"))
	if err != nil {
		return err
	}
	sums, err := os.ReadFile(filepath.Join(clone, "go.sum"))
	if err != nil {
		return err
	}
	text := strings.Replace(string(requirements), "module "+module, heading, 1)
	text += fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, clone)
	return errors.Join(os.WriteFile(filepath.Join(dir, "go.mod"), []byte(text), 0o644), os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o644))
}

type newResult struct {
	Folder string `json:"folder"`
	Game   string `json:"game"`
}

func (r newResult) describe(w io.Writer) {
	fmt.Fprintf(w, "%s has the rules of a small game, Clobber, for you to change into your own. To try it:\n", filepath.Join(r.Folder, "rules.go"))
	fmt.Fprintf(w, "  cd %s\n", names.ShellWord(r.Folder))
	fmt.Fprintf(w, "  go run . check %s\n  go run . train %[1]s --out trained\n  go run . serve trained\n", r.Game)
}
