package papers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/gobs"
	"github.com/spar/spar/learn"
)

// task is a part of an experiment that depends on its input alone, so any core or machine may do it.
type task[In, Out any] struct {
	name string
	do   func(ctx context.Context, cores int, in In) (Out, error)
}

// errBadTask is for an input that no experiment gives, as may come from a cluster.
var errBadTask = errors.New("the task is damaged")

// Do does a task that another machine has sent.
func Do(ctx context.Context, cores int, name string, input []byte) ([]byte, error) {
	switch name {
	case johnsonTask.name:
		return johnsonTask.serve(ctx, cores, input)
	case garciaTask.name:
		return garciaTask.serve(ctx, cores, input)
	case wymanTask.name:
		return wymanTask.serve(ctx, cores, input)
	case neuroTask.name:
		return neuroTask.serve(ctx, cores, input)
	case gleichTask.name:
		return gleichTask.serve(ctx, cores, input)
	case islandTask.name:
		return islandTask.serve(ctx, cores, input)
	}
	return nil, errBadTask
}

func (k task[In, Out]) serve(ctx context.Context, cores int, input []byte) ([]byte, error) {
	return learn.Answer(ctx, input, func(ctx context.Context, in In) (Out, error) { return k.do(ctx, cores, in) })
}

// pool does the tasks of some steps: on the cluster if there is one, and otherwise on this machine's cores.
type pool struct {
	delegate func(ctx context.Context, task string, input []byte) ([]byte, error)
	places   *semaphore.Weighted // for the tasks that run here at once
	cores    int                 // of each
	finished *atomic.Int64
	progress progress // of the step that has this copy of the pool
}

// run does the task for one input.
func (k task[In, Out]) run(ctx context.Context, p *pool, in In) (out Out, err error) {
	defer func() {
		if err == nil {
			p.finished.Add(1)
		}
	}()
	if p.delegate == nil {
		if err := p.places.Acquire(ctx, 1); err != nil {
			return out, err
		}
		defer p.places.Release(1)
		return k.do(ctx, p.cores, in)
	}
	input, err := gobs.Encode(in)
	if err != nil {
		return out, err
	}
	output, err := p.delegate(ctx, k.name, input)
	if err != nil {
		return out, err
	}
	return gobs.Decode[Out](output)
}

// runAll does the task for several inputs at once.
func (k task[In, Out]) runAll(ctx context.Context, p *pool, inputs []In) ([]Out, error) {
	outputs := make([]Out, len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	for i, in := range inputs {
		group.Go(func() (err error) {
			outputs[i], err = k.run(ctx, p, in)
			return err
		})
	}
	return outputs, group.Wait()
}

// runAllSaving is runAll for a step that has no other tasks. Each output is saved as the step's progress,
// so an interruption loses only the tasks in hand.
func (k task[In, Out]) runAllSaving(ctx context.Context, p *pool, inputs []In) ([]Out, error) {
	type saved struct {
		Number int
		Output Out
	}
	before, err := loadProgress[[]saved](p.progress)
	if err != nil {
		return nil, err
	}
	all, mutex := slices.Clone(before), sync.Mutex{}
	outputs := make([]Out, len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	for i, in := range inputs {
		if at := slices.IndexFunc(before, func(s saved) bool { return s.Number == i }); at >= 0 {
			outputs[i] = before[at].Output
			p.finished.Add(1)
			continue
		}
		group.Go(func() (err error) {
			if outputs[i], err = k.run(ctx, p, in); err != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			all = append(all, saved{i, outputs[i]})
			return saveProgress(p.progress, all)
		})
	}
	return outputs, group.Wait()
}

// shape says how the tasks of one step come: in waves, each of some that can run at once.
type shape struct{ waves, width int }

var oneTask = shape{waves: 1, width: 1}

// steps returns the result of each named step of the study. Those that it lacks are worked on side by side,
// and each is stored as soon as it is done.
func steps[T any](ctx context.Context, t *trial, names []string, s shape, work func(ctx context.Context, p *pool, step int) (T, error)) ([]T, error) {
	t.Expect(len(names))
	results := make([]T, len(names))
	var lacking []int
	noWork := func() (none T, _ error) { return none, study.ErrUnfinished } // so that a step is only read
	for i, name := range names {
		if t.Lacks(name) {
			lacking = append(lacking, i)
			continue
		}
		stored, err := study.Step(t.Lab, name, noWork)
		if err != nil {
			return nil, err
		}
		results[i] = stored
	}

	p := t.newPool(len(lacking) * s.width)
	defer t.watch(p, s)()
	group, ctx := errgroup.WithContext(ctx)
	if p.delegate == nil {
		group.SetLimit(t.Workers()) // so that many short steps end in turn, and an interruption loses few
	}
	for _, i := range lacking {
		group.Go(func() (err error) {
			own := *p
			own.progress = progress{t.Lab, names[i]}
			if results[i], err = work(ctx, &own, i); err != nil {
				return err
			}
			return finish(own.progress, results[i])
		})
	}
	return results, group.Wait()
}

// watch shows how many of a pool's tasks are finished, until stop is called.
func (t *trial) watch(p *pool, s shape) (stop func()) {
	const period = 200 * time.Millisecond // often enough for a progress bar
	stopping := make(chan struct{})
	go func() {
		for tick := time.Tick(period); ; {
			select {
			case <-tick:
				t.Display(float64(p.finished.Load())/float64(s.waves*s.width), t.Lab.Name)
			case <-stopping:
				return
			}
		}
	}()
	return func() { stopping <- struct{}{} }
}

// newPool divides this machine's cores among some tasks.
func (t *trial) newPool(tasks int) *pool {
	atOnce := min(t.Workers(), max(tasks, 1))
	return &pool{delegate: t.Delegate, places: semaphore.NewWeighted(int64(atOnce)), cores: t.Workers() / atOnce, finished: new(atomic.Int64)}
}

// overSeeds is [steps] with one for each of some seeds.
func overSeeds[T any](ctx context.Context, t *trial, seeds int, s shape, work func(ctx context.Context, p *pool, r repeat) (T, error)) ([]T, error) {
	var names []string
	for i := range seeds {
		names = append(names, fmt.Sprint("seed-", t.repeat(i).Seed))
	}
	return steps(ctx, t, names, s, func(ctx context.Context, p *pool, i int) (T, error) { return work(ctx, p, t.repeat(i)) })
}

// overVariants is [steps] with one task for each variant and seed. It returns each variant's results.
func overVariants[T any](ctx context.Context, t *trial, variants []string, seeds int, k task[part, T]) ([][]T, error) {
	var names []string
	for _, variant := range variants {
		for i := range seeds {
			names = append(names, fmt.Sprint(variant, "-seed-", t.repeat(i).Seed))
		}
	}
	all, err := steps(ctx, t, names, oneTask, func(ctx context.Context, p *pool, i int) (T, error) {
		return k.run(ctx, p, part{Repeat: t.repeat(i % seeds), Number: i / seeds})
	})
	return slices.Collect(slices.Chunk(all, seeds)), err
}

// repeat is one of an experiment's independent repeats.
type repeat struct {
	Seed  uint64
	Quick bool
}

func (t *trial) repeat(i int) repeat { return repeat{Seed: t.Seed + uint64(i), Quick: t.Lab.Quick} }

// sized returns a size of the whole experiment, or of its quick version.
func (r repeat) sized(whole, quick int) int {
	if r.Quick {
		return quick
	}
	return whole
}

// part is one of a repeat's tasks.
type part struct {
	Repeat repeat
	Number int
}
