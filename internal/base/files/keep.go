package files

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// ErrLost is in the error for work whose folder was deleted, and which no other place would take.
var ErrLost = errors.New("it could not be saved anywhere else")

// Save calls write, which writes in f.Dir, and sees to it that the folder is then whole. Files that
// have been deleted since the last Save are put back first. If the folder cannot be made again, or
// other work has taken it, they go to a new one, and f.Dir changes.
func (f *Folder) Save(write func() error) (err error) {
	const tries = 3 // a deletion may overlap a write, but seldom the next
	for range tries {
		if err := f.Restore(); err != nil {
			return err
		}
		err = write()
		top, inside := f.top()
		top.keep(inside, f.layout)
		if f.isLocked() && len(top.missing()) == 0 {
			break
		}
	}
	return err
}

// top returns the outermost folder, and the path of this one inside it.
func (f *Folder) top() (top *Folder, inside string) {
	top = f
	for top.Outer != nil {
		top = top.Outer
	}
	inside, _ = filepath.Rel(top.Dir, f.Dir) // the one path was joined to the other
	return top, inside
}

// Restore puts back what has been deleted since the last [Folder.Save].
func (f *Folder) Restore() error {
	if f.Outer != nil {
		return f.restoreInside()
	}
	if f.isLocked() && len(f.missing()) == 0 {
		return nil
	}
	home, name := f.Dir, filepath.Base(f.Dir)+"-saved-"+strings.ToLower(rand.Text()[:6])
	var failures []error
	for _, dir := range []string{home, filepath.Join(home, "..", name), filepath.Join(os.TempDir(), name)} {
		err := f.restoreTo(dir)
		if err == nil {
			if f.Warn != nil {
				f.Warn(fmt.Sprintf("Files of %s were deleted while it was in use. The work is saved again in %s.", home, dir))
			}
			return nil
		}
		failures = append(failures, err)
	}
	f.Dir = home
	return fmt.Errorf("folder %q was deleted, and %w: %w", home, ErrLost, errors.Join(failures...))
}

func (f *Folder) restoreInside() error {
	inside, err := filepath.Rel(f.Outer.Dir, f.Dir)
	if err != nil {
		return err
	}
	if err := f.Outer.Restore(); err != nil {
		return err
	}
	f.Dir = filepath.Join(f.Outer.Dir, inside)
	if f.isLocked() {
		return nil
	}
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return err
	}
	return f.lockIn(f.Dir)
}

func (f *Folder) restoreTo(dir string) error {
	if dir != f.Dir || !f.isLocked() {
		// The folder is still this work's if only its lock is gone.
		marker, _ := os.Lstat(filepath.Join(dir, f.layout.Marker))
		if err := Vacant(dir, f.layout.names()...); err != nil && !f.kept[f.layout.Marker].is(marker) {
			return err
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		if err := f.lockIn(dir); err != nil {
			return err
		}
	}
	for _, name := range f.missing() {
		if err := writeBelow(filepath.Join(dir, name), f.kept[name].reader()); err != nil {
			return err
		}
	}
	f.keep(".", f.layout)
	return nil
}

func (f *Folder) missing() (names []string) {
	for name := range f.kept {
		if !Has(filepath.Join(f.Dir, name)) {
			names = append(names, name)
		}
	}
	return names
}

// keep takes hold of the files of a layout in a folder inside this one, as they are now. Of a file
// that cannot be read, it keeps what it had.
func (f *Folder) keep(inside string, layout Layout) {
	for _, own := range layout.names() {
		_ = filepath.WalkDir(filepath.Join(f.Dir, inside, own), func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".spar-") {
				f.keepFile(path)
			}
			return nil
		})
	}
}

func (f *Folder) keepFile(path string) {
	name, _ := filepath.Rel(f.Dir, path) // the one was joined to the other
	info, err := os.Lstat(path)
	if err != nil || f.kept[name].is(info) {
		return
	}
	// Small files are copied, so that a large study does not run out of open files. On Windows an open
	// file could not be replaced.
	const largestCopy = 256 << 10
	file := keptFile{info: info}
	if info.Size() <= largestCopy || runtime.GOOS == "windows" {
		file.data, err = os.ReadFile(path)
	} else {
		file.open, err = os.Open(path)
	}
	if err == nil {
		f.kept[name].release()
		f.kept[name] = file
	}
}

// keptFile is the contents of a file, in a form that outlasts its deletion.
type keptFile struct {
	info fs.FileInfo
	data []byte
	open *os.File // in place of data
}

func (k keptFile) is(info fs.FileInfo) bool {
	return os.SameFile(k.info, info) && k.info.ModTime().Equal(info.ModTime()) && k.info.Size() == info.Size()
}

func (k keptFile) reader() io.Reader {
	if k.open != nil {
		return io.NewSectionReader(k.open, 0, k.info.Size())
	}
	return bytes.NewReader(k.data)
}

func (k keptFile) release() {
	if k.open != nil {
		k.open.Close()
	}
}
