package files

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockFile      = ".spar-lock"  // is in every folder that has ever been claimed
	stagingFolder = ".spar-start" // holds the first files of some work until they are all there
)

// halfWritten matches the temporary files of writes that were killed.
var halfWritten = regexp.MustCompile(`^` + regexp.QuoteMeta(ownPrefix) + `[A-Z2-7]{26,}$`)

// Layout names what a kind of work keeps in its folder. All else there is the user's.
type Layout struct {
	Marker string   // a folder that has this file holds such work
	Others []string // files and folders
}

func (l Layout) names() []string { return append([]string{l.Marker}, l.Others...) }

// Folder is a folder that this process alone may write, until it is closed or the process ends.
type Folder struct {
	Dir string

	layout  Layout
	lock    *flock.Flock
	staging bool
}

// ErrDeleted is in the error for work whose folder has gone.
var ErrDeleted = errors.New("was deleted while it was in use")

// Claim takes the folder of earlier work.
func Claim(dir string, layout Layout) (*Folder, error) {
	f := &Folder{Dir: dir, layout: layout, lock: flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666))}
	const patience = 200 * time.Millisecond // since [InUse] holds the lock for a moment
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := f.lock.TryLockContext(ctx, patience/10)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("folder %q is in use by another process", dir)
	}
	if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(dir) // what stays does no harm
	for _, entry := range entries {
		if halfWritten.MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	if err := f.settle(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// InUse reports whether a process has claimed a folder. It writes nothing.
func InUse(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	isFree, err := lock.TryRLock()
	_ = lock.Close() // nothing was written
	return err == nil && !isFree
}

// Start takes a folder for new work, and refuses one that has any name of the layout. Until
// [Folder.Begin], the work's files lie in a hidden folder, so a start that is killed leaves nothing
// that could be taken for the user's.
func Start(dir string, layout Layout) (*Folder, error) {
	if err := Vacant(dir, layout.names()...); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f, err := Claim(dir, layout)
	if err != nil {
		return nil, err
	}
	err = Vacant(dir, layout.names()...) // another process may have been quicker
	if err == nil {
		err = os.Mkdir(filepath.Join(dir, stagingFolder), 0o777)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	f.staging = true
	return f, nil
}

// Place returns the folder in which the work's files lie at present.
func (f *Folder) Place() string {
	if f.staging {
		return filepath.Join(f.Dir, stagingFolder)
	}
	return f.Dir
}

// Begin moves the files of a Start into the folder, if they are not there yet. The work exists from
// the moment that its marker has moved.
func (f *Folder) Begin() error {
	if !f.staging {
		return nil
	}
	if err := Rename(filepath.Join(f.Place(), f.layout.Marker), filepath.Join(f.Dir, f.layout.Marker)); err != nil {
		return err
	}
	f.staging = false
	return f.settle()
}

// settle completes a start whose marker has moved, and clears away any other.
func (f *Folder) settle() error {
	staged := filepath.Join(f.Dir, stagingFolder)
	if Has(filepath.Join(f.Dir, f.layout.Marker)) {
		for _, name := range f.layout.Others {
			source, path := filepath.Join(staged, name), filepath.Join(f.Dir, name)
			if !Has(source) || Has(path) {
				continue
			}
			if err := Rename(source, path); err != nil {
				return err
			}
		}
	}
	return os.RemoveAll(staged)
}

// Check returns [ErrDeleted] if the folder has been deleted or emptied. Other work may have its name by
// now, so nothing more may be written there.
func (f *Folder) Check() error {
	held, err := f.lock.Stat()
	if err != nil {
		return err
	}
	there, _ := os.Stat(f.lock.Path()) // nil if it is gone
	if os.SameFile(held, there) && (f.staging || Has(filepath.Join(f.Dir, f.layout.Marker))) {
		return nil
	}
	return fmt.Errorf("folder %q %w", f.Dir, ErrDeleted)
}

// Close lets other processes use the folder. It clears away a start that has not begun.
func (f *Folder) Close() error {
	var err error
	if f.staging {
		err = os.RemoveAll(f.Place())
		f.staging = false
	}
	return errors.Join(err, f.lock.Close())
}
