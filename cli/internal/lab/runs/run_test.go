package runs

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func begin(t *testing.T) *Folder {
	config := must.Get(resolve("evolve", "generations=6\npopulation=10\ntrials=6\ndepth=1"))
	folder := must.Get(Create(t.TempDir(), config, env))
	t.Cleanup(func() { must.Do(folder.Close()) })
	return folder
}

// fuse is a venue that fails once it has been called some times.
type fuse struct{ calls, games int }

var errBlown = errors.New("blown")

func (f *fuse) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	f.calls--
	if f.calls < 0 {
		return nil, errBlown
	}
	played, err := arena.New(othello.Game, 2).Play(ctx, matches...)
	if err == nil {
		f.games += len(slices.Concat(played...))
	}
	return played, err
}

func run(t *testing.T, folder *Folder, venue arena.Venue) (*measure.Summary, error) {
	return folder.Run(t.Context(), learn.Env{Game: othello.Game, Workers: 2, Venue: venue}, func(Status) {})
}

func read(folder *Folder, name string) []byte { return must.Get(os.ReadFile(folder.path(name))) }

func TestARunThatStopsAgainAndAgainEndsTheSameAndRepeatsNoGame(t *testing.T) {
	straight := begin(t)
	whole := &fuse{calls: 1e6}
	want := must.Get(run(t, straight, whole))

	broken := begin(t)
	var got *measure.Summary
	venue, stops := new(fuse), -1
	for err := errBlown; errors.Is(err, errBlown); stops++ {
		venue.calls = 3
		got, err = run(t, broken, venue)
	}
	if stops < 20 || venue.games != whole.games {
		t.Errorf("in %d stops it played %d games, against %d in one go", stops, venue.games, whole.games)
	}
	if !reflect.DeepEqual(got, want) || !bytes.Equal(read(broken, ChampionFile), read(straight, ChampionFile)) {
		t.Errorf("it ended with %+v, not %+v", got, want)
	}
	a, b := must.Get(readCheckpoint(broken.path(checkpointFile))), must.Get(readCheckpoint(straight.path(checkpointFile)))
	for i := range b.Rows {
		a.Rows[i].CPUSeconds, b.Rows[i].CPUSeconds = 0, 0
		if !reflect.DeepEqual(a.Rows[i], b.Rows[i]) {
			t.Errorf("row %d is %+v, not %+v", i, a.Rows[i], b.Rows[i])
		}
	}
}

func TestADamagedCheckpointIsRefusedAndLeftAlone(t *testing.T) {
	folder := begin(t)
	must.Get(run(t, folder, nil))
	good := read(folder, checkpointFile)
	flipped := bytes.Clone(good)
	flipped[len(good)/2] ^= 1
	for _, bad := range [][]byte{{}, good[:len(good)-3], flipped} {
		must.Do(os.WriteFile(folder.path(checkpointFile), bad, 0o600))
		if _, err := run(t, folder, nil); !errors.Is(err, ErrDamaged) || !bytes.Equal(read(folder, checkpointFile), bad) {
			t.Errorf("a checkpoint of %d bytes gave %v", len(bad), err)
		}
	}
}

func TestAFolderTakesOneProcessAndOneRun(t *testing.T) {
	folder := begin(t)
	_, err := Open(folder.Dir, recipes.BuiltIn(), nil)
	must.Fail(t, err, "in use")
	must.Do(folder.Close())
	_, err = Create(folder.Dir, folder.Config, env)
	must.Fail(t, err, "already holds a run")

	mine := t.TempDir()
	must.Do(os.WriteFile(filepath.Join(mine, ConfigFile), nil, 0o600))
	_, err = Create(mine, folder.Config, env)
	must.Fail(t, err, "already has a config.toml")
}

func TestProgressUnderATimeNeverFalls(t *testing.T) {
	folder := must.Get(Create(t.TempDir(), must.Get(resolve("evolve", "time=0.3\npopulation=4\ntrials=2\ndepth=1")), env))
	defer folder.Close()
	var shares []float64
	must.Get(folder.Run(t.Context(), env, func(s Status) { shares = append(shares, min(s.Done, 1)) }))
	if !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
		t.Errorf("the shares were %.3v", shares)
	}
}
