package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// The name of a temporary file is one of these and a random text.
const (
	ownPrefix    = ".spar-tmp-" // of a file in a folder of Spar's, where [Claim] clears what a kill has left
	outputPrefix = ".spar-out-" // of a file that the user named, which another process may be writing in a claimed folder
)

// File is a file that is being written. Its path keeps what it held until [File.Commit].
type File struct {
	path      string
	file      *os.File
	temporary bool // or else file is a device or pipe, and takes each write at once
}

// Create begins a file at a path that the user named. It writes through a symbolic link, and
// straight to a path that [IsStream].
func Create(path string) (*File, error) {
	if stream := standardStream(path); stream != nil {
		return &File{path: path, file: stream}, nil
	}
	if IsStream(path) {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		return &File{path: path, file: file}, nil
	}
	target, err := followLinks(path)
	if err != nil {
		return nil, err
	}
	return replace(target, outputPrefix)
}

// IsStream reports whether a path is a device, a pipe or this process's own output, none of which
// holds anything to lose.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && (!info.Mode().IsRegular() || standardStream(path) != nil)
}

// standardStream returns standard output or error, if a path leads to it. /dev/stdout leads to an
// ordinary file when the shell has sent the output to one.
func standardStream(path string) *os.File {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := stream.Stat(); err == nil && os.SameFile(info, open) {
			return stream
		}
	}
	return nil
}

// followLinks returns where a path leads, which need not exist.
func followLinks(path string) (string, error) {
	const maxLinks = 40 // as on Linux
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is no link
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target // Join would cancel a ".." against a folder that may be a link
		}
		path = target
	}
	return "", fmt.Errorf("writing %s: its links form a loop", path)
}

// replace begins a file that will take the place of whatever is at a path. A new one follows the
// umask, and one that replaces a file has that file's mode.
func replace(path, prefix string) (*File, error) {
	old, err := os.Lstat(path)
	if err == nil && old.IsDir() {
		return nil, fmt.Errorf("writing %s: it is a folder", path)
	}
	dir, _ := filepath.Split(path)
	f := &File{path: path, temporary: true}
	f.file, err = os.OpenFile(dir+prefix+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, f.failure(err)
	}
	if old != nil && old.Mode().IsRegular() {
		_ = f.file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	return f, nil
}

// Write adds to the file.
func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	return n, f.failure(err)
}

// Commit puts the whole file at its path, where it outlasts a power cut.
func (f *File) Commit() error {
	defer f.Discard()
	if !f.temporary {
		return nil
	}
	if err := cmp.Or(f.file.Sync(), f.file.Close()); err != nil {
		return f.failure(err)
	}
	return f.failure(Rename(f.file.Name(), f.path))
}

// Discard leaves the path as it was. After a Commit it does nothing, so it can be deferred.
func (f *File) Discard() {
	if f.file != os.Stdout && f.file != os.Stderr {
		_ = f.file.Close() // it may be closed already
	}
	if f.temporary {
		_ = os.Remove(f.file.Name()) // it may be gone already
	}
}

// failure names the path in an error, in place of the temporary file.
func (f *File) failure(err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("writing %s: %w", f.path, err)
}

// Rename moves a file onto another in one step, and syncs the folder so that the new name lasts.
func Rename(source, path string) error {
	if err := atomic.ReplaceFile(source, path); err != nil {
		return err
	}
	dir, _ := filepath.Split(path)
	if folder, err := os.Open(dir + "."); err == nil {
		_, _ = folder.Sync(), folder.Close() // not every system can sync a folder
	}
	return nil
}
