package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/kernel"
	"github.com/spar/spar/internal/portable"
)

// Example is a position with the value that a model should give it.
type Example struct {
	Planes   []uint64  // all of the game's Words
	Features []float32 // all of the game's features, if the model sees any
	Symmetry int       // the one among the game's under which the model is shown the position
	Target   float32   // for the side to move, after the last activation
	Weight   float32   // how much it counts; usually 1
}

// ErrDiverged says that fitting has driven a model's numbers out of range.
var ErrDiverged = errors.New("training diverged")

var errOtherModel = errors.New("the optimiser's moments are those of another model")

// Adam fits a model by gradient descent with the moments of Kingma and Ba (2015). It carries them
// from one call to the next, so it serves one model and its successors.
type Adam struct {
	Steps         int
	First, Second []float32
}

// FitOptions say how to fit. The result does not depend on Workers.
type FitOptions struct {
	Rate    float64
	Batch   int // examples for each step
	Workers int // 0 means one on each core
}

// Fit makes one pass over the examples, in order. It returns the model that results, and the mean
// squared error on the way. The loss is squared error for a linear output and cross-entropy for
// tanh: both give the last sum a gradient of output less target, which does not vanish.
//
// An example touches few of an n-tuple network's weights, so those take AdaGrad's step for each.
func (a *Adam) Fit(ctx context.Context, game *games.Game, m *Model, examples []Example, o FitOptions) (*Model, float64, error) {
	if m.Tuples != nil {
		return a.fitTuples(game, m, examples, o.Rate)
	}
	d, err := m.trainable(game, examples)
	if err != nil {
		return nil, 0, err
	}
	if a.Steps == 0 {
		a.First, a.Second = make([]float32, len(d.params)), make([]float32, len(d.params))
	}
	if a.Steps < 0 || len(a.First) != len(d.params) || len(a.Second) != len(d.params) {
		return nil, 0, errOtherModel
	}
	g, squares := gradient{dense: d, workers: cmp.Or(o.Workers, runtime.GOMAXPROCS(0))}, 0.0
	for batch := range slices.Chunk(examples, max(o.Batch, 1)) {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		gradients, errorSquares := g.of(batch)
		a.Steps++
		unbiased := func(beta float64) float64 { return 1 - portable.Exp(float64(float64(a.Steps)*portable.Log(beta))) }
		kernel.Adam(d.params, gradients, a.First, a.Second, float32(o.Rate*math.Sqrt(unbiased(kernel.Beta2))/unbiased(kernel.Beta1)))
		squares += errorSquares
	}
	fitted := m.clone()
	d.eachRow(fitted.MLP, func(row, wide []float32) { copy(row, wide) })
	if math.IsNaN(squares-squares) || checkWeights(d.params...) != nil || math.IsInf(float64(slices.Max(a.Second)), 0) {
		return nil, 0, ErrDiverged
	}
	return fitted, squares / float64(max(len(examples), 1)), nil
}

func (a *Adam) fitTuples(game *games.Game, m *Model, examples []Example, rate float64) (*Model, float64, error) {
	l, err := m.layOutFor(game, examples)
	if err != nil {
		return nil, 0, err
	}
	net, err := newTupleNet(m.Tuples, l)
	if err != nil {
		return nil, 0, err
	}
	if a.Steps == 0 {
		a.Second = make([]float32, len(net.params))
	}
	if a.Steps++; len(a.Second) != len(net.params) {
		return nil, 0, errOtherModel
	}
	squares := net.descend(examples, float32(rate), a.Second)
	if math.IsNaN(squares-squares) || checkWeights(net.params...) != nil {
		return nil, 0, ErrDiverged
	}
	fitted := m.clone()
	net.eachRow(fitted.Tuples, func(row, flat []float32) { copy(row, flat) })
	return fitted, squares / float64(max(len(examples), 1)), nil
}

// Predict returns what an MLP makes of each example, after its last activation.
func (m *Model) Predict(game *games.Game, examples []Example) ([]float32, error) {
	d, err := m.trainable(game, examples)
	if err != nil {
		return nil, err
	}
	values, p := make([]float32, 0, len(examples)), new(pass)
	for part := range slices.Chunk(examples, shardSize) {
		for row := range slices.Chunk(d.run(p, part)[:len(part)*kernel.Width], kernel.Width) {
			values = append(values, d.output.Apply(row[0]))
		}
	}
	return values, nil
}

// Towards returns a model whose weights lie a share of the way from m's to those of a successor.
func (m *Model) Towards(successor *Model, share float32) *Model {
	moved := m.clone()
	goals := successor.weights()
	for i, weights := range moved.weights() {
		for w := range weights {
			weights[w] += float32(share * (goals[i][w] - weights[w]))
		}
	}
	return moved
}

// SameShape reports whether two models that can be fitted have their weights in the same places.
func (m *Model) SameShape(other *Model) bool {
	return (m.MLP != nil) == (other.MLP != nil) && (m.Tuples != nil) == (other.Tuples != nil) && m.Graph == nil &&
		slices.EqualFunc(m.weights(), other.weights(), func(a, b []float32) bool { return len(a) == len(b) })
}

func (m *Model) weights() (all [][]float32) {
	if m.Tuples != nil {
		return m.Tuples.rows()
	}
	for _, layer := range m.MLP.Layers {
		all = append(all, layer.Biases, layer.Weights)
	}
	return all
}

func (m *Model) clone() *Model {
	c := *m
	if m.Tuples != nil {
		c.Tuples = m.Tuples.clone()
		return &c
	}
	c.MLP = &MLP{Output: m.MLP.Output}
	for _, layer := range m.MLP.Layers {
		c.MLP.Layers = append(c.MLP.Layers, Layer{slices.Clone(layer.Biases), slices.Clone(layer.Weights)})
	}
	return &c
}

func (m *Model) trainable(game *games.Game, examples []Example) (*dense, error) {
	if m.MLP == nil {
		return nil, errors.New("the model is not an MLP, so it cannot be fitted to examples this way")
	}
	l, err := m.layOutFor(game, examples)
	if err != nil {
		return nil, err
	}
	return newDense(m.MLP, l)
}

func (m *Model) layOutFor(game *games.Game, examples []Example) (*layout, error) {
	l, err := m.Inputs.layOut(game)
	if err != nil {
		return nil, err
	}
	for i, e := range examples {
		if len(e.Planes) != game.Words() || len(l.rows) > 0 && len(e.Features) != len(game.Features()) ||
			e.Symmetry < 0 || e.Symmetry >= len(game.Symmetries()) {
			return nil, fmt.Errorf("example %d is not a position of %s", i, game.Name())
		}
	}
	return l, nil
}

func (d *dense) run(p *pass, examples []Example) []float32 {
	p.reset()
	for i := range examples {
		d.encode(p, examples[i].Planes, examples[i].Features, 1, 0, examples[i].Symmetry)
	}
	return d.forward(p)
}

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
	work := func(worker int) {
		for s := worker; s < count; s += g.workers {
			g.fill(&g.shards[s], batch[s*len(batch)/count:(s+1)*len(batch)/count], len(batch))
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(g.workers, count); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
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
		miss := g.output.Apply(sums[i*kernel.Width]) - examples[i].Target
		deltas[i*kernel.Width] = miss * examples[i].Weight / float32(batch)
		s.squares += float64(miss * miss)
	}
	clear(sized(&s.gradients, len(g.params)))
	g.backward(&s.pass, g.transposed, s.gradients)
}
