package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Remove deletes a file of the work, if it is there, so that no later [Folder.Save] puts it back.
func (f *Folder) Remove(name string) error {
	if err := os.Remove(filepath.Join(f.Dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	top, inside := f.top()
	name = filepath.Join(inside, name)
	top.kept[name].release()
	delete(top.kept, name)
	return nil
}
