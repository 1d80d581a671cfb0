package papers

import (
	"context"
	"errors"
	"hash/crc32"
	"path/filepath"
	"reflect"
	"sync/atomic"
	"testing"

	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/gobs"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
)

// standIn answers a task at once, with an output that depends on all of its input.
func standIn(name string, input []byte) ([]byte, error) {
	sum := crc32.ChecksumIEEE(input)
	share := float64(sum%1000) / 1000
	if name == gleichTask.name {
		return gobs.Encode([2]verdict{{Accuracy: share}, {Balanced: share}})
	}
	next := must.Get(gobs.Decode[*island](input)).Population
	next[0] = next[sum%islandSize]
	return gobs.Encode(&next)
}

// sitting works on one seed of an experiment, and is interrupted after some tasks. It returns how many were done.
func sitting[T any](t *testing.T, lab *study.Lab, tasks int64, seed func(context.Context, *pool, repeat) (T, error)) ([]T, int64, error) {
	var asked atomic.Int64
	lab.Delegate = func(_ context.Context, name string, input []byte) ([]byte, error) {
		if asked.Add(1) > tasks {
			return nil, context.Canceled
		}
		return standIn(name, input)
	}
	results, err := overSeeds(t.Context(), &trial{Lab: lab}, 1, oneTask, seed)
	return results, min(asked.Load(), tasks), err
}

func checkInterruption[T any](t *testing.T, before int64, seed func(context.Context, *pool, repeat) (T, error)) {
	begin := func() *study.Lab {
		tools := study.Tools{Env: learn.Env{Workers: 1}, Watch: func(int, int, string) {}}
		lab := must.Get(study.Create(filepath.Join(t.TempDir(), "study"), study.Plan{Seed: 1, Quick: true}, tools))
		t.Cleanup(func() { must.Do(lab.Close()) })
		must.Do(lab.Begin())
		return lab
	}
	const never = 1000
	want, all, err := sitting(t, begin(), never, seed)
	must.Do(err)
	lab := begin()
	if _, _, err := sitting(t, lab, before, seed); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted seed ends with %v", err)
	}
	got, after, err := sitting(t, lab, never, seed)
	must.Do(err)
	if before+after != all || !reflect.DeepEqual(got, want) {
		t.Errorf("after %d of %d tasks it did %d more, and gave %v, not %v", before, all, after, got, want)
	}
	if left := must.Get(filepath.Glob(filepath.Join(lab.Dir, "steps", "*"))); len(left) != 1 {
		t.Errorf("the study keeps %v", left)
	}
}

func TestAnInterruptedSeedGoesOnFromItsFinishedTasks(t *testing.T) {
	t.Run("gleich", func(t *testing.T) { checkInterruption(t, 5, gleichSeed) })
	t.Run("seliger", func(t *testing.T) {
		must.BeThorough(t, "it needs the endgame table")
		checkInterruption(t, islands, seligerSeed)
	})
}
