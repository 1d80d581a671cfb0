package models

import (
	"fmt"
	"slices"
)

// Weights returns a copy of all the model's weights and biases, in an order that its shape decides.
// A graph has its nodes' biases, and then its links.
func (m *Model) Weights() []float32 {
	weights := make([]float32, 0, m.Size())
	m.eachWeight(func(w *float32) { weights = append(weights, *w) })
	return weights
}

// WithWeights returns a model of the same shape with other weights, of which there must be [Model.Size].
// A pattern network rounds its entries.
func (m *Model) WithWeights(weights []float32) *Model {
	if len(weights) != m.Size() {
		panic(fmt.Sprintf("WithWeights was given %d weights, and the model has %d", len(weights), m.Size()))
	}
	changed := m.clone()
	changed.eachWeight(func(w *float32) { *w, weights = weights[0], weights[1:] })
	return changed
}

func (m *Model) eachWeight(visit func(*float32)) {
	for _, row := range m.rows() {
		for i := range row {
			visit(&row[i])
		}
	}
	if v := m.vectors(); v != nil {
		v.eachEntry(visit)
	}
	if m.Graph == nil {
		return
	}
	for i := range m.Graph.Nodes {
		visit(&m.Graph.Nodes[i].Bias)
	}
	for i := range m.Graph.Links {
		visit(&m.Graph.Links[i].Weight)
	}
}

// Towards returns a model whose weights lie a share of the way from m's to those of a successor.
// Neither may be a graph or a pattern network.
func (m *Model) Towards(successor *Model, share float32) *Model {
	moved := m.clone()
	goals := successor.rows()
	for i, row := range moved.rows() {
		for w := range row {
			row[w] += float32(share * (goals[i][w] - row[w]))
		}
	}
	return moved
}

// SameShape reports whether two models that are not graphs have their weights in the same places.
func (m *Model) SameShape(other *Model) bool {
	sameKind := (m.MLP != nil) == (other.MLP != nil) && (m.Tuples != nil) == (other.Tuples != nil) && m.Graph == nil
	return sameKind && m.Size() == other.Size() && slices.EqualFunc(m.rows(), other.rows(), func(a, b []float32) bool { return len(a) == len(b) })
}

// rows returns the weights that lie in slices, which a graph's do not.
func (m *Model) rows() (rows [][]float32) {
	if m.Tuples != nil {
		rows = m.Tuples.rows()
	}
	if m.MLP != nil {
		for _, layer := range m.MLP.Layers {
			rows = append(rows, layer.Biases, layer.Weights)
		}
	}
	return rows
}

func (m *Model) clone() *Model {
	c := *m
	c.CPPN = nil // a clone's weights are about to change
	if m.Graph != nil {
		c.Graph = &Graph{Nodes: slices.Clone(m.Graph.Nodes), Links: slices.Clone(m.Graph.Links)}
	}
	if m.Tuples != nil {
		c.Tuples = m.Tuples.clone()
	}
	if m.MLP != nil {
		c.MLP = &MLP{Output: m.MLP.Output}
		for _, layer := range m.MLP.Layers {
			c.MLP.Layers = append(c.MLP.Layers, Layer{Biases: slices.Clone(layer.Biases), Weights: slices.Clone(layer.Weights)})
		}
	}
	return &c
}
