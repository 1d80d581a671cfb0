package models

import (
	"sync"

	"github.com/spar/spar/internal/base/kernel"
)

// A batch is cut into shards whose gradients are added in order, whoever works them out.
const (
	shardSize = 128
	maxShards = 16
)

// gradient is the working space for the gradient of a batch.
type gradient struct {
	*dense
	workers    int
	transposed []float32
	shards     [maxShards]shard
}

type shard struct {
	pass
	gradients []float32
	squares   float64
}

// of returns the gradient of a batch's mean loss, and its sum of squared errors.
func (g *gradient) of(batch []Example) (gradients []float32, squares float64) {
	g.transpose(sized(&g.transposed, len(g.params)))
	count := min((len(batch)+shardSize-1)/shardSize, maxShards)
	inParallel(min(g.workers, count), func(worker int) {
		for s := worker; s < count; s += g.workers {
			g.fill(&g.shards[s], batch[s*len(batch)/count:(s+1)*len(batch)/count], len(batch))
		}
	})
	gradients, squares = g.shards[0].gradients, g.shards[0].squares
	for s := 1; s < count; s++ {
		kernel.Scatter(gradients, g.shards[s].gradients, once)
		squares += g.shards[s].squares
	}
	return gradients, squares
}

func (g *gradient) fill(s *shard, examples []Example, batch int) {
	sums := g.run(&s.pass, examples)
	deltas := sized(&s.deltas[len(g.spans)-1], len(sums))
	clear(deltas)
	s.squares = 0
	for i := range examples {
		residual := g.output.Apply(sums[i*kernel.Width]) - examples[i].Target
		deltas[i*kernel.Width] = residual * examples[i].Weight / float32(batch)
		s.squares += float64(residual * residual)
	}
	clear(sized(&s.gradients, len(g.params)))
	g.backward(&s.pass, g.transposed, s.gradients)
}

// inParallel does the work of some workers at once, the first's on this goroutine.
func inParallel(workers int, work func(worker int)) {
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}
