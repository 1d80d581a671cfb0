package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

var testLayout = Layout{Marker: "run.json", Others: []string{"config.toml", "inputs"}}

func put(dir, name, text string) {
	path := filepath.Join(dir, name)
	must.Do(os.MkdirAll(filepath.Dir(path), 0o777))
	must.Do(Write(path, []byte(text)))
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

func TestAFolderThatIsNoLongerTheWorksIsNoticed(t *testing.T) {
	for name, harm := range map[string]func(dir string){
		"deleted": func(dir string) { must.Do(os.RemoveAll(dir)) },
		"emptied": func(dir string) { must.Do(os.Remove(filepath.Join(dir, "run.json"))) },
		"taken": func(dir string) {
			must.Do(os.RemoveAll(dir))
			put(dir, "run.json", "other")
			put(dir, lockFile, "")
		},
	} {
		dir := t.TempDir()
		put(dir, "run.json", "ours")
		f := must.Get(Claim(dir, testLayout))
		must.Do(f.Check())
		harm(dir)
		if err := f.Check(); !errors.Is(err, ErrDeleted) {
			t.Errorf("%s: %v", name, err)
		}
		must.Do(f.Close())
	}
}
