//go:build !js

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/ui/web"
	"github.com/spar/spar/cli/internal/ui/web/api"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
)

const webFormat = "web"

// exportSite compiles this program's main package for a browser, where [Main] is the one in main_js.go.
func (p *program) exportSite(c *urfave.Context, spec string) error {
	dir := c.String("out")
	if dir == "" {
		return wrongCall{errors.New("--format web writes a folder: name it with --out DIR")}
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return wrongCall{fmt.Errorf("%s is a file: name a folder", dir)}
	}
	if err := files.Vacant(dir, web.StaticFiles()...); err != nil && !c.Bool("force") {
		return wrongCall{fmt.Errorf("%w, or give --force to replace it", err)}
	}
	game, agent, err := p.publicAgent(c, spec)
	if err != nil {
		return err
	}
	bundle, err := api.Bundle(game, agent)
	if err != nil {
		return err
	}
	support, err := p.compileForBrowser(c.Context, filepath.Join(dir, web.ProgramFile))
	if err != nil {
		return err
	}
	if err := web.WriteStatic(dir, bundle, support); err != nil {
		return err
	}
	_, err = fmt.Fprintf(p.stdout, "%s has the site, for any static host. To try it at http://127.0.0.1:8000:\n"+
		"  python3 -m http.server --bind 127.0.0.1 --directory %s\n", dir, names.ShellWord(dir))
	return err
}

// publicAgent loads an agent that a browser can run, under a name that shows none of the user's folders.
func (p *program) publicAgent(c *urfave.Context, spec string) (*games.Game, *agents.Agent, error) {
	game, err := p.gameOf(spec)
	if err != nil {
		return nil, nil, err
	}
	if names.Option(spec, "tables") == "true" {
		return nil, nil, wrongCall{errors.New("tables=true cannot be exported, since each visitor would have to build them: drop it")}
	}
	agent, err := p.agent(c, game, spec)
	if err != nil {
		return nil, nil, err
	}
	agent.Name = cmp.Or(names.Option(spec, "name"), "champion")
	switch {
	case agent.Threads > 1:
		return nil, nil, wrongCall{errors.New("threads has no effect in a browser, where an agent has one: drop it")}
	case slices.Contains(api.Standard, agent.Name):
		return nil, nil, wrongCall{fmt.Errorf("the site has another agent named %s: choose another name", agent.Name)}
	}
	return game, agent, nil
}

// compileForBrowser writes this program as WebAssembly, and returns the script that the same Go runs it with.
func (p *program) compileForBrowser(ctx context.Context, path string) (support []byte, err error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("--format web compiles this program again, and there is no go command on the PATH: install Go")
	}
	source, err := mainFolder(ctx)
	if err != nil {
		return nil, fmt.Errorf("--format web compiles this program again, and its source cannot be found: run export inside its module (%w)", err)
	}
	root, err := goCommand(ctx, source, nil, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	support, err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return nil, fmt.Errorf("this Go lacks its support for WebAssembly: %w", err)
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(p.stderr, "Compiling for the browser. The first time takes about a minute.")
	target := []string{"GOOS=js", "GOARCH=wasm"}
	if _, err := goCommand(ctx, source, target, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "."); err != nil {
		return nil, err
	}
	return support, hideReplacements(path)
}

// replacement matches a line of a program's list of modules that comes from a replace line of its go.mod.
var replacement = regexp.MustCompile(`\ndep\t[^\n]*\n=>\t([^\t\n]+)`)

// hideReplacements blanks the folders in that list, which -trimpath leaves. A module from "new" names its clone of Spar there.
func hideReplacements(path string) error {
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, match := range replacement.FindAllSubmatch(program, -1) {
		folder := match[1] // which is part of the program
		copy(folder, strings.Repeat("-", len(folder)))
	}
	return files.Write(path, program)
}

// mainFolder finds the source of the main function that has called this one.
func mainFolder(ctx context.Context) (string, error) {
	const deepest = 64 // calls, of which a command has about ten
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "", errors.New("it was not built as a module")
	}
	callers := make([]uintptr, deepest)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	frame, more := frames.Next()
	for more && !strings.HasSuffix(frame.Function, ".main") {
		frame, more = frames.Next()
	}
	if !more {
		frame.File = "" // it runs on another goroutine
	}
	return sourceFolder(ctx, frame.File, info.Path)
}
