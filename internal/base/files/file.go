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

// File is a file that is being written. [File.Commit] keeps it, and [File.Discard] leaves its path as it was.
type File struct {
	path string
	file *os.File
	made fs.FileInfo // of the file while it is Discard's to remove; nil for a device or pipe
}

// Create begins a file at a path that the user named. A new file has its name from the start, so that
// nothing else takes the name meanwhile and a kill leaves what was written where the user looks for it.
// An old file is replaced only by force, and stays until the new one is whole. Create writes through
// a symbolic link, and straight to a path that [IsStream].
func Create(path string, force bool) (*File, error) {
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
	file, err := createAs(target, target)
	if force && errors.Is(err, fs.ErrExist) {
		return replace(target, outputPrefix)
	}
	return file, err
}

// createAs begins the file for a path under a name that nothing has yet.
func createAs(path, name string) (f *File, err error) {
	f = &File{path: path}
	f.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, f.failure(err)
	}
	f.made, err = f.file.Stat()
	if err != nil {
		return nil, errors.Join(f.failure(err), f.file.Close())
	}
	return f, nil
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
	f, err := createAs(path, dir+prefix+rand.Text())
	if err != nil {
		return nil, err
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
	if f.made == nil {
		return nil
	}
	if err := cmp.Or(f.file.Sync(), f.file.Close()); err != nil {
		return f.failure(err)
	}
	if f.file.Name() != f.path {
		return f.failure(Rename(f.file.Name(), f.path))
	}
	f.made = nil
	syncFolder(f.path)
	return nil
}

// Discard leaves the path as it was. After a Commit it does nothing, so it can be deferred.
func (f *File) Discard() {
	if f.file != os.Stdout && f.file != os.Stderr {
		_ = f.file.Close() // it may be closed already
	}
	// Another file may have been moved to the name meanwhile.
	if there, err := os.Lstat(f.file.Name()); err == nil && os.SameFile(there, f.made) {
		_ = os.Remove(f.file.Name()) // the failure that led here is the one to report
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
	syncFolder(path)
	return nil
}

// syncFolder makes a file's name outlast a power cut.
func syncFolder(path string) {
	dir, _ := filepath.Split(path)
	if folder, err := os.Open(dir + "."); err == nil {
		_, _ = folder.Sync(), folder.Close() // not every system can sync a folder
	}
}
