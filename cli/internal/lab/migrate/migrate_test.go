package migrate_test

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/migrate"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/papers/teacher"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
)

// A renamed field that has no part in a short run, such as the finalists that are kept, would pass the pinned hashes.
func TestEveryPartOfAStoredStateIsRestored(t *testing.T) {
	for dir, parts := range map[string][]string{
		"format-1/islands": {"Generation", "Islands", "Mean"},
		"format-1/teacher": {"Online", "Target", "Average", "Kept", "Judge", "Fitter", "Memory"},
		"format-2/lamarck": {"Generation", "Islands", "Memory"},
		"format-2/pattern": {"Network", "Fitter"},
		"format-2/cmaes":   {"Strategy"},
	} {
		dir = filepath.Join(must.Root(), "internal/dev/promises/testdata", dir)
		var stored struct{ Learner []byte }
		must.Do(gob.NewDecoder(must.Get(gzip.NewReader(bytes.NewReader(must.Get(os.ReadFile(dir + "/checkpoint.gz")))))).Decode(&stored))
		resolved, env := must.Get(runs.ConfigOf(dir, teacher.Learners(), nil)), learn.Env{Game: othello.Game}
		fresh := must.Get(learn.Prepare(t.Context(), resolved.Settings, env))
		env.Resume = must.Get(migrate.State(stored.Learner, resolved.Algorithm, fresh.Task))
		run := must.Get(learn.Prepare(t.Context(), resolved.Settings, env))
		for _, part := range parts {
			if field := reflect.ValueOf(run.State).Elem().FieldByName(part); !field.IsValid() || field.IsZero() {
				t.Errorf("%s has lost its %s", dir, part)
			}
		}
		if task := run.Task; task.Step == 0 || task.Games == 0 || len(task.Hall) == 0 {
			t.Errorf("%s has %d steps, %d games and %d in its hall of fame", dir, task.Step, task.Games, len(task.Hall))
		}
	}
}

func TestAnOldRunThatReadAFileOfGamesHeldNothingOut(t *testing.T) {
	for openings, want := range map[string]bool{"[random]": false, "[random inputs/1-xot.txt]": true} {
		if got := migrate.Settings([]settings.Setting{{Key: "openings", Value: openings}}); got != want {
			t.Errorf("with the openings %s, it saw unseen ones: %t", openings, got)
		}
	}
}

func TestAnOldConfigOfCMAESHasNoActiveUpdate(t *testing.T) {
	source := must.Get(config.ReadSource(filepath.Join(must.Root(), "internal/dev/promises/testdata/format-2/cmaes/config.toml")))
	if active := source.Layer["active"]; active != false {
		t.Errorf("active is %v", active)
	}
}
