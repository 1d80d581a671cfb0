package runs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// Bundle is the files of a run that another machine needs to finish it, by their paths in its folder.
type Bundle map[string][]byte

var travels = regexp.MustCompile(`^(run\.json|config\.toml|checkpoint\.gz|inputs/\d+-[^/\\]*)$`)

// Pack returns a run's bundle.
func Pack(dir string) (Bundle, error) { return pack(dir, travels.MatchString) }

func pack(dir string, goes func(name string) bool) (Bundle, error) {
	b := Bundle{}
	return b, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && goes(name) {
			b[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
}

// Finish takes a bundle's run to its end, and returns its checkpoint.
func (b Bundle) Finish(ctx context.Context, env learn.Env, learners recipes.Learners) (checkpoint []byte, _ error) {
	err := b.inFolder(env, learners, func(f *Folder) (err error) {
		if _, err = f.Run(ctx, env, func(Status) {}); err == nil {
			checkpoint, err = os.ReadFile(f.path(checkpointFile))
		}
		return err
	})
	return checkpoint, err
}

// Prepare returns a bundle's run before its first step, for doing parts of its steps.
func (b Bundle) Prepare(ctx context.Context, env learn.Env, learners recipes.Learners) (run *learn.Run, _ error) {
	err := b.inFolder(env, learners, func(f *Folder) (err error) {
		env.Locate = f.Config.Locate
		run, err = learn.Prepare(ctx, recipes.FirstStage(settings.Clone(f.Config.Settings)), env)
		return err
	})
	return run, err
}

// inFolder uses the bundle in a folder of its own. It refuses settings that name anything outside the bundle.
func (b Bundle) inFolder(env learn.Env, learners recipes.Learners, use func(*Folder) error) error {
	dir, err := os.MkdirTemp("", "spar-job-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // if it stays, it does no harm
	if err := b.unpack(dir); err != nil {
		return err
	}
	f, err := Open(dir, learners, env.Agents)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Config.Local(); err != nil {
		return err
	}
	for _, file := range f.Config.Files(env.Agents) {
		if inside, _ := filepath.Rel(dir, file.Path); b[filepath.ToSlash(inside)] == nil {
			return fmt.Errorf("%s names a file that did not come with the job", file.Key)
		}
	}
	return use(f)
}

func (b Bundle) unpack(dir string) error {
	if err := os.Mkdir(filepath.Join(dir, copiesFolder), 0o700); err != nil {
		return err
	}
	for name, data := range b {
		if !travels.MatchString(name) {
			return fmt.Errorf("%.80q is no file of a run", name)
		}
		if err := files.Write(filepath.Join(dir, name), data); err != nil {
			return err
		}
	}
	return nil
}

// Receive takes on the checkpoint of this run as another machine has finished it. A call to
// [Folder.Run] then writes the other files.
func (f *Folder) Receive(data []byte, env learn.Env) error {
	var c checkpoint
	if err := c.decode(bytes.NewReader(data)); err != nil {
		return fmt.Errorf("the worker's checkpoint is unusable: %w", err)
	}
	if _, err := agents.Read(env.Game, bytes.NewReader(c.Champion)); err != nil || c.Summary == nil {
		return fmt.Errorf("the worker's run has no champion: %w", err)
	}
	if !slices.Equal(c.Settings, f.Config.List()) {
		return errors.New("the worker ran other settings")
	}
	return f.write(checkpointFile, data)
}
