package models

import (
	"math/bits"
	"slices"

	"github.com/spar/spar/internal/base/kernel"
)

// dense is an MLP laid out for the kernels: all its numbers in one slice, and each layer widened
// with idle nodes to a multiple of the kernels' Width.
type dense struct {
	*layout
	params []float32
	spans  []span
	output Activation
	terms  [][]kernel.Term // see inputTerms
}

// span is where a layer lies among the params, or among their gradients.
type span struct{ start, inputs, width int }

func (s span) biases(all []float32) []float32 { return all[s.start:][:s.width] }
func (s span) weights(all []float32) []float32 {
	return all[s.start+s.width:][:s.inputs*s.width]
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

func newDense(m *MLP, l *layout) (*dense, error) {
	if err := m.check(l.count); err != nil {
		return nil, err
	}
	d, inputs := &dense{layout: l, output: m.Output}, l.count
	for _, layer := range m.Layers {
		s := span{len(d.params), inputs, roundUp(len(layer.Biases), kernel.Width)}
		d.params = append(d.params, make([]float32, (1+s.inputs)*s.width)...)
		d.spans, inputs = append(d.spans, s), s.width
	}
	d.eachRow(m, func(row, wide []float32) { copy(wide, row) })
	d.terms = l.inputTerms()
	return d, nil
}

// eachRow visits each row of biases or weights of an MLP, with its place among the params.
func (d *dense) eachRow(m *MLP, visit func(row, wide []float32)) {
	for i, layer := range m.Layers {
		s, nodes := d.spans[i], len(layer.Biases)
		visit(layer.Biases, s.biases(d.params))
		for input := range len(layer.Weights) / nodes {
			visit(layer.Weights[input*nodes:][:nodes], s.weights(d.params)[input*s.width:])
		}
	}
}

// pass is the working space for some positions on their way through the network, and back.
type pass struct {
	inputs      []kernel.Term   // of all the positions; most inputs are 0, and left out
	each        [][]kernel.Term // of each position
	activations [maxLayers][]float32
	deltas      [maxLayers][]float32
}

func (p *pass) reset() { p.inputs, p.each = p.inputs[:0], p.each[:0] }

// encode adds position i of rows with a stride to a pass, as it looks under a symmetry.
func (d *dense) encode(p *pass, planes []uint64, features []float32, stride, i, symmetry int) {
	terms := d.terms[symmetry]
	p.inputs = slices.Grow(p.inputs, len(terms)+len(d.rows))
	inputs, n := p.inputs[len(p.inputs):cap(p.inputs)], 0
	for w := 0; d.board > 0 && 64*w < len(terms); w++ {
		n += pick(inputs[n:], (*[64]kernel.Term)(terms[64*w:]), planes[w*stride+i])
	}
	for f, row := range d.rows {
		inputs[n+f] = kernel.Term{Row: uint32(d.board + f), Value: features[row*stride+i] / d.Features[f].Scale}
	}
	n += len(d.rows)
	p.inputs, p.each = p.inputs[:len(p.inputs)+n], append(p.each, inputs[:n])
}

// pick copies the terms of a word's set bits, and counts them. Inlined, it would run out of registers.
//
//go:noinline
func pick(dst []kernel.Term, terms *[64]kernel.Term, word uint64) (n int) {
	for picked := (*[64]kernel.Term)(dst); word != 0; word, n = word&(word-1), n+1 {
		picked[n&63] = terms[bits.TrailingZeros64(word)&63]
	}
	return n
}

func sized(buffer *[]float32, n int) []float32 {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

// forward returns the last layer's sums: a row for each position, with the output first.
func (d *dense) forward(p *pass) (sums []float32) {
	rows := roundUp(len(p.each), kernel.Height)
	for layer, s := range d.spans {
		below := sums
		sums = sized(&p.activations[layer], rows*s.width)
		for row := range rows {
			copy(sums[row*s.width:], s.biases(d.params))
		}
		if layer == 0 {
			for row, inputs := range p.each {
				kernel.Gather(sums[row*s.width:][:s.width], s.weights(d.params), inputs)
			}
		} else {
			kernel.Rectify(below, below)
			kernel.MatMul(sums, kernel.Strided{Values: below, Row: s.inputs, Column: 1}, s.weights(d.params), s.width)
		}
	}
	return sums
}

// transpose writes each layer's weights but the first's with a row for each node, as backward needs.
func (d *dense) transpose(into []float32) {
	for _, s := range d.spans[1:] {
		transposed, weights := s.weights(into), s.weights(d.params)
		for input := range s.inputs {
			for node, weight := range weights[input*s.width:][:s.width] {
				transposed[node*s.inputs+input] = weight
			}
		}
	}
}

// backward follows forward. From the last layer's deltas it adds the gradient of every weight.
func (d *dense) backward(p *pass, transposed, gradients []float32) {
	for layer, s := range slices.Backward(d.spans) {
		deltas := p.deltas[layer]
		for row, inputs := range p.each {
			delta := deltas[row*s.width:][:s.width]
			kernel.Scatter(s.biases(gradients), delta, once)
			if layer == 0 {
				kernel.Scatter(s.weights(gradients), delta, inputs)
			}
		}
		if layer > 0 {
			below := p.activations[layer-1]
			kernel.MatMul(s.weights(gradients), kernel.Strided{Values: below, Row: 1, Column: s.inputs}, deltas, s.width)
			earlier := sized(&p.deltas[layer-1], len(below))
			clear(earlier)
			kernel.MatMul(earlier, kernel.Strided{Values: deltas, Row: s.width, Column: 1}, s.weights(transposed), s.inputs)
			kernel.Rectify(earlier, below)
		}
	}
}

// once makes Scatter a plain addition.
var once = []kernel.Term{{Row: 0, Value: 1}}
