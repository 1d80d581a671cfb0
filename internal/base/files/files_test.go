package files

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

var testLayout = Layout{Marker: "run.json", Others: []string{"config.toml", "inputs"}}

func put(dir, name, text string) {
	must.Do(writeBelow(filepath.Join(dir, name), strings.NewReader(text)))
}

func holds(t *testing.T, dir, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != want {
		t.Errorf("%s holds %.20q (%v), want %.20q", name, got, err, want)
	}
}

func list(dir string) (names []string) {
	for _, entry := range must.Get(os.ReadDir(dir)) {
		names = append(names, entry.Name())
	}
	return names
}

func TestTheOldFileStaysUntilTheNewOneIsWhole(t *testing.T) {
	dir := t.TempDir()
	put(dir, "a", "old")
	for _, commit := range []bool{false, true} {
		file := must.Get(Create(filepath.Join(dir, "a"), true))
		must.Get(file.Write([]byte("new")))
		holds(t, dir, "a", "old")
		if commit {
			must.Do(file.Commit())
		}
		file.Discard()
	}
	holds(t, dir, "a", "new")
	if names := list(dir); len(names) != 1 {
		t.Errorf("the folder has %v", names)
	}
}

func TestANewFileHasItsNameFromTheStart(t *testing.T) {
	for _, force := range []bool{false, true} {
		dir := t.TempDir()
		file := must.Get(Create(filepath.Join(dir, "a"), force))
		must.Get(file.Write([]byte("first")))
		holds(t, dir, "a", "first")
		if _, err := Create(filepath.Join(dir, "a"), false); !errors.Is(err, os.ErrExist) {
			t.Errorf("a second writer got %v", err)
		}
		file.Discard()
		if names := list(dir); len(names) != 0 {
			t.Errorf("the folder has %v", names)
		}
	}
}

func TestAClaimClearsOnlyItsOwnTemporaryFiles(t *testing.T) {
	dir := t.TempDir()
	put(dir, lockFile, "")
	put(dir, "metrics.csv20240101", "mine")
	killed := must.Get(replace(filepath.Join(dir, "config.toml"), ownPrefix))
	must.Do(killed.file.Close())
	put(dir, "games.txt", "old")
	record := must.Get(Create(filepath.Join(dir, "games.txt"), true))
	must.Do(must.Get(Claim(dir, testLayout)).Close())
	must.Do(record.Commit())
	if names := list(dir); !slices.Equal(names, []string{lockFile, "games.txt", "metrics.csv20240101"}) {
		t.Errorf("the folder has %v", names)
	}
}

// startAndDie leaves what a kill does after the first files are written.
func startAndDie(dir string) (place string) {
	f := must.Get(Start(dir, testLayout))
	for _, name := range []string{"run.json", "config.toml", "inputs/1-a"} {
		put(f.Place(), name, "killed")
	}
	must.Do(f.lock.Close())
	return f.Place()
}

func TestAKilledStartIsClearedButNotWhatTheUserAdded(t *testing.T) {
	dir := t.TempDir()
	startAndDie(dir)
	put(dir, "inputs/1-a", "mine")
	_, err := Start(dir, testLayout)
	must.Fail(t, err, "already has")
	holds(t, dir, "inputs/1-a", "mine")

	must.Do(os.RemoveAll(filepath.Join(dir, "inputs")))
	f := must.Get(Start(dir, testLayout))
	put(f.Place(), "run.json", "second")
	must.Do(errors.Join(f.Begin(), f.Close()))
	if names := list(dir); !slices.Equal(names, []string{lockFile, "run.json"}) {
		t.Errorf("the folder has %v", names)
	}
}

func TestAStartKilledAfterItsMarkerMovedIsCompleted(t *testing.T) {
	dir := t.TempDir()
	must.Do(os.Rename(filepath.Join(startAndDie(dir), "run.json"), filepath.Join(dir, "run.json")))
	must.Do(must.Get(Claim(dir, testLayout)).Close())
	holds(t, dir, "config.toml", "killed")
	holds(t, dir, "inputs/1-a", "killed")
}

func TestADeletedFolderIsSavedAgain(t *testing.T) {
	large := string(bytes.Repeat([]byte("large"), 100_000))
	for name, c := range map[string]struct {
		harm  func(dir string)
		moves bool
	}{
		"deleted":   {harm: func(dir string) { must.Do(os.RemoveAll(dir)) }},
		"emptied":   {harm: func(dir string) { must.Do(os.RemoveAll(filepath.Join(dir, "inputs"))) }},
		"unlocked":  {harm: func(dir string) { must.Do(os.Remove(filepath.Join(dir, lockFile))) }},
		"now other": {harm: func(dir string) { must.Do(os.RemoveAll(dir)); put(dir, "run.json", "other") }, moves: true},
	} {
		t.Run(name, func(t *testing.T) {
			dir, said := t.TempDir(), ""
			put(dir, "run.json", "ours")
			put(dir, "inputs/1-a", large)
			f := must.Get(Claim(dir, testLayout))
			defer func() { must.Do(f.Close()) }()
			f.Warn = func(message string) { said = message }
			must.Do(f.Save(func() error { return nil }))
			c.harm(dir)
			must.Do(f.Save(func() error { return Write(filepath.Join(f.Dir, "config.toml"), []byte("later")) }))
			holds(t, f.Dir, "run.json", "ours")
			holds(t, f.Dir, "inputs/1-a", large)
			holds(t, f.Dir, "config.toml", "later")
			if (f.Dir != dir) != c.moves || !strings.Contains(said, "again in "+f.Dir) {
				t.Errorf("it is in %s, and said %q", f.Dir, said)
			}
			if c.moves {
				holds(t, dir, "run.json", "other")
			}
			_, err := Claim(f.Dir, testLayout)
			must.Fail(t, err, "in use")
		})
	}
}
