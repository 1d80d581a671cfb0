package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/cputime"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
)

// costs are the seconds of some steps of a run.
type costs struct {
	wall, cpu float64
	jobs      float64 // in all workers together
	work      float64 // the part of that which more workers divide; each spends the rest in reading what it is sent
}

// measure returns the costs of a run's steps from first to last, with workers that take some times as long as they need.
// One of those computes at a time, so that none slows another.
func (r recipe) measure(b *testing.B, first, last, workers int, slowness time.Duration) costs {
	s, a := dial(b)
	var core sync.Mutex
	var sum, start, end costs
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	var sums sync.Mutex
	for range workers {
		workAt(b, a, func(do func() result) {
			arrived := time.Now()
			core.Lock()
			began := time.Now()
			done := do()
			took := time.Since(began)
			core.Unlock()
			sums.Lock()
			sum.jobs += took.Seconds()
			sum.work += done.Took.Seconds()
			isTimed := start != costs{}
			sums.Unlock()
			if !isTimed {
				return
			}
			select {
			case <-ctx.Done():
			case <-time.After(time.Until(arrived.Add(slowness * took))):
			}
		})
	}
	began := time.Now()
	_, err := r.begin(b).Run(ctx, learn.Env{Game: othello.Game, Workers: 1, Venue: s.Venue(othello.Game, 1)}, func(status runs.Status) {
		sums.Lock()
		defer sums.Unlock()
		sum.wall, sum.cpu = time.Since(began).Seconds(), cputime.Seconds()
		switch {
		case status.Step == first && start == costs{}:
			start = sum
		case status.Step == last && end == costs{}:
			end = sum
			stop()
		}
	})
	if !errors.Is(err, context.Canceled) {
		must.Do(err)
	}
	return costs{end.wall - start.wall, end.cpu - start.cpu, end.jobs - start.jobs, end.work - start.work}
}

// predict is the model. It returns the seconds that some steps take, from their costs with one worker, and from the
// seconds of jobs that each worker has.
func (c costs) predict(each float64) float64 {
	serial := c.wall - c.jobs      // in which the worker waited: for the command, the server and the messages
	beside := max(c.cpu-c.wall, 0) // that the command worked meanwhile, which is the fit of a run with a lag
	return serial + max(beside, each)
}

// BenchmarkScale holds the model against 16 slowed workers, and then asks it about more cores. The runs search two plies.
func BenchmarkScale(b *testing.B) {
	const workers, slowness = 16, 24
	for name, test := range map[string]struct {
		recipe
		first, last int
	}{
		"strong":  {recipe{"train", "strong", "deep-after=1"}, 3, 6},
		"islands": {recipe{"evolve", "default", "islands=16; population=25; budget=10000000; opponents=[\"wpc\", \"random\"]"}, 10, 20},
	} {
		b.Run(name, func(b *testing.B) {
			one := test.measure(b, test.first, test.last, 1, 1)
			many := test.measure(b, test.first, test.last, workers, slowness)
			// The slowed workers share one cache, so their work is what they took, and not what one alone does.
			b.ReportMetric(100*slowness*many.work/workers/many.wall, "%of-16-times-one")
			b.ReportMetric(many.wall/one.predict(slowness*many.jobs/workers), "measured/predicted")
			for _, cores := range []float64{8, 64, 512} {
				b.ReportMetric(one.cpu/one.predict(one.jobs-one.work+one.work/cores), fmt.Sprint("times-on-", cores))
			}
			b.Logf("with one worker %+v, and with many %+v", one, many)
		})
	}
}
