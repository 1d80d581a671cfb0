//go:build unix

package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

func TestFilesFoldersAndTheLockFollowTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for _, umask := range []fs.FileMode{0o002, 0o077} {
		syscall.Umask(int(umask))
		dir := filepath.Join(t.TempDir(), "run")
		f := must.Get(Start(dir, testLayout))
		put(f.Place(), "run.json", "")
		put(f.Place(), "inputs/1-a", "")
		must.Do(f.Begin())
		must.Do(f.Close())
		for name, mode := range map[string]fs.FileMode{".": 0o777, "inputs": 0o777, "run.json": 0o666, lockFile: 0o666} {
			if got := must.Get(os.Stat(filepath.Join(dir, name))).Mode().Perm(); got != mode&^umask {
				t.Errorf("under umask %o, %s has mode %o", umask, name, got)
			}
		}
	}
}

func TestOnlyAPathThatTheUserNamedIsWrittenThroughALink(t *testing.T) {
	dir := t.TempDir()
	link := filepath.Join(dir, "link")
	must.Do(os.Symlink("target", link))
	file := must.Get(Create(link, false))
	must.Get(file.Write([]byte("named")))
	must.Do(file.Commit())
	must.Do(Write(link, []byte("own")))
	holds(t, dir, "target", "named")
	holds(t, dir, "link", "own")
}

func TestAFileThatTakesTheNameMeanwhileStays(t *testing.T) {
	for _, commit := range []bool{false, true} {
		dir := t.TempDir()
		file := must.Get(Create(filepath.Join(dir, "a"), false))
		must.Get(file.Write([]byte("ours")))
		put(dir, "a", "theirs")
		if commit {
			must.Do(file.Commit())
		}
		file.Discard()
		holds(t, dir, "a", "theirs")
	}
}

func TestAPipeIsWrittenAndNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must.Do(syscall.Mkfifo(path, 0o600))
	heard := make(chan []byte)
	go func() { heard <- must.Get(os.ReadFile(path)) }()
	file := must.Get(Create(path, false))
	must.Get(file.Write([]byte("moves")))
	must.Do(file.Commit())
	if !IsStream(path) || string(<-heard) != "moves" {
		t.Error("the pipe was replaced")
	}
}
