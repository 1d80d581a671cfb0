// Package files writes files whole or not at all, in folders that one process holds at a time.
// It reads text as editors on any system save it, and JSON strictly.
package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Has reports whether there is anything at a path.
func Has(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Vacant refuses a folder that has one of some files.
func Vacant(dir string, names ...string) error {
	for _, name := range names {
		if Has(filepath.Join(dir, name)) {
			return fmt.Errorf("folder %q already has a %s: choose another", dir, name)
		}
	}
	return nil
}

// Write replaces a file of Spar's own atomically. A link is replaced too, so that a folder from
// elsewhere cannot direct a write outside itself.
func Write(path string, data []byte) error { return write(path, bytes.NewReader(data)) }

// WriteAll is [Write] for some files, by their paths. It replaces none until there has been room for all.
func WriteAll(contents map[string][]byte) error {
	var written []*File
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		file, err := replace(path, ownPrefix)
		if err != nil {
			return err
		}
		defer file.Discard()
		if _, err := file.Write(contents[path]); err != nil {
			return err
		}
		written = append(written, file)
	}
	for _, file := range written {
		if err := file.Commit(); err != nil {
			return err
		}
	}
	return nil
}

// Copy is [Write] for the contents of another file. It makes the folder if need be.
func Copy(path, source string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return write(path, file)
}

func write(path string, r io.Reader) error {
	file, err := replace(path, ownPrefix)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := io.Copy(file, r); err != nil {
		return err
	}
	return file.Commit()
}

// Remove deletes a file, if it is there.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// WriteJSON is [Write] for a value.
func WriteJSON[T any](path string, value T) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return Write(path, append(text, '\n'))
}

// ReadJSON reads what [WriteJSON] wrote. A value that is null or missing is damage, as [strictjson] defines.
func ReadJSON[T any](path string, value *T) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := ReadText(file, 64)
	if err == nil {
		err = CheckItems(text, 4_000_000)
	}
	if err == nil {
		BlankZeroFractions(text)
		err = Reword(text, json.Unmarshal(text, value))
	}
	if err == nil {
		err = CheckJSON[T](text)
	}
	if err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}
