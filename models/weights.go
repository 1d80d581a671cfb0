package models

import "slices"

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
