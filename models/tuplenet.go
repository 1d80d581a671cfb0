package models

import (
	"math"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/kernel"
)

// tupleNet is compiled Tuples with no vectors.
type tupleNet struct {
	*locator
	output         Activation
	phases, stride int
	params         []float32 // for each phase, the linear weights and then each table
}

func newTupleNet(t *Tuples, l *layout) (*tupleNet, error) {
	if err := t.check(l); err != nil {
		return nil, err
	}
	n := &tupleNet{
		locator: newLocator(t, l),
		output:  t.Output,
		phases:  t.Phases,
		stride:  t.size() / t.Phases,
		params:  make([]float32, t.size()),
	}
	n.eachRow(t, func(row, flat []float32) { copy(flat, row) })
	return n, nil
}

// eachRow visits each phase of each row of weights, with its place among the params.
func (n *tupleNet) eachRow(t *Tuples, visit func(row, flat []float32)) {
	flat := n.params
	for phase := range n.phases {
		for _, row := range t.rows() {
			size := len(row) / n.phases
			visit(row[phase*size:][:size], flat[:size])
			flat = flat[size:]
		}
	}
}

// split returns one phase of the params, or of numbers that are laid out as they are.
func (n *tupleNet) split(all []float32, phase int) (linear, tables []float32) {
	all = all[phase*n.stride:][:n.stride]
	return all[:1+len(n.rows)], all[1+len(n.rows):]
}

// sum adds in four strands, since each addition waits for the one before.
func (n *tupleNet) sum(entries []uint32, phase int, features []float32, stride, i int) float32 {
	linear, w := n.split(n.params, phase)
	a, b, c, d := linear[0], float32(0), float32(0), float32(0)
	for ; len(entries) >= 4; entries = entries[4:] {
		a, b, c, d = a+w[entries[0]], b+w[entries[1]], c+w[entries[2]], d+w[entries[3]]
	}
	for _, entry := range entries {
		a += w[entry]
	}
	for f, row := range n.rows {
		b += linear[1+f] * features[row*stride+i] / n.Features[f].Scale
	}
	return (a + b) + (c + d)
}

func (n *tupleNet) Display(value float32) float64 { return float64(n.output.Apply(value)) }

func (n *tupleNet) Evaluate(b *games.Batch, values []float32) {
	features, at := n.featuresOf(b), kernel.Borrow[lookup](b.Scratch)
	for i := range b.Len() {
		phase := n.locate(at, b.Planes(), b.Stride(), i)
		values[i] = n.sum(at.rows[:n.placements], phase, features, b.Stride(), i)
	}
}

// descend moves the weights for each example in turn, and returns the sum of squared errors. As in AdaGrad
// (Duchi, Hazan and Singer, 2011), a weight's steps shrink with the squared errors that it has seen, so
// that a rare pattern learns quickly and a common one settles.
func (n *tupleNet) descend(examples []Example, rate float32, seen []float32) (squares float64) {
	const patience = 25 // the sum of squared errors that halves a step's square
	move := func(weight, seen *float32, gradient float32) {
		*seen += float32(gradient * gradient)
		*weight -= rate * gradient / float32(math.Sqrt(float64(1+*seen/patience)))
	}
	at, turned := new(lookup), make([]uint64, n.game.Words())
	entries := at.rows[:n.placements]
	for i := range examples {
		e, planes := &examples[i], examples[i].Planes
		if e.Symmetry != 0 {
			n.turn(turned, planes, e.Symmetry)
			planes = turned
		}
		phase := n.locate(at, planes, 1, 0)
		residual := n.output.Apply(n.sum(entries, phase, e.Features, 1, 0)) - e.Target
		gradient := float32(residual * e.Weight)
		linear, tables := n.split(n.params, phase)
		linearSeen, tablesSeen := n.split(seen, phase)
		for _, entry := range entries {
			move(&tables[entry], &tablesSeen[entry], gradient)
		}
		move(&linear[0], &linearSeen[0], gradient)
		for f, row := range n.rows {
			move(&linear[1+f], &linearSeen[1+f], gradient*e.Features[row]/n.Features[f].Scale)
		}
		squares += float64(residual * residual)
	}
	return squares
}
