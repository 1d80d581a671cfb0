package models

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

// MLP is a multilayer network. Its hidden layers apply ReLU, and its last has one node.
type MLP struct {
	Layers []Layer    `json:"layers" strict:"nonempty"`
	Output Activation `json:"output"`
}

// Layer has a bias for each of its nodes, and for each of its inputs a weight to each node.
type Layer struct {
	Biases  []float32 `json:"biases" strict:"nonempty"`
	Weights []float32 `json:"weights" strict:"nonempty"`
}

// The largest MLP.
const (
	maxLayers     = 16
	maxMLPWeights = 4_000_000
)

var errLargeMLP = fmt.Errorf("its network is past the limit of %d layers and %d weights", maxLayers, maxMLPWeights)

// NewMLP returns a network with hidden layers of some widths, and random weights from a seed.
func NewMLP(inputs int, hidden []int, output Activation, seed uint64) (*MLP, error) {
	mlp, rng, total := &MLP{Output: output}, random.New(seed), 0
	for i, width := range append(slices.Clip(hidden), 1) {
		total += inputs * width
		if width < 1 || i >= maxLayers || total > maxMLPWeights {
			return nil, errLargeMLP
		}
		layer := Layer{make([]float32, width), make([]float32, inputs*width)}
		for w := range layer.Weights {
			layer.Weights[w] = float32(rng.Uniform(math.Sqrt(6 / float64(inputs+width)))) // Glorot and Bengio's range
		}
		mlp.Layers, inputs = append(mlp.Layers, layer), width
	}
	return mlp, nil
}

// Hidden returns the widths of the hidden layers.
func (m *MLP) Hidden() []int {
	widths := []int{}
	for _, layer := range m.Layers[:max(len(m.Layers)-1, 0)] {
		widths = append(widths, len(layer.Biases))
	}
	return widths
}

func (m *MLP) graph() *Graph {
	g, below, next := new(Graph), 0, len(m.Layers[0].Weights)/len(m.Layers[0].Biases)
	for _, layer := range m.Layers {
		for _, bias := range layer.Biases {
			g.Nodes = append(g.Nodes, Node{bias, ReLU})
		}
		for w, weight := range layer.Weights {
			g.Links = append(g.Links, Link{below + w/len(layer.Biases), next + w%len(layer.Biases), weight})
		}
		below, next = next, next+len(layer.Biases)
	}
	g.Nodes[len(g.Nodes)-1].Activation = m.Output
	return g
}

func (m *MLP) check(inputs int) error {
	total := 0
	for i, layer := range m.Layers {
		total += len(layer.Weights)
		if i >= maxLayers || total > maxMLPWeights {
			return errLargeMLP
		}
		if len(layer.Biases) == 0 || len(layer.Weights) != inputs*len(layer.Biases) {
			return fmt.Errorf("its layer %d has %d inputs and %d nodes, but %d weights", i+1, inputs, len(layer.Biases), len(layer.Weights))
		}
		if err := cmp.Or(checkWeights(layer.Biases...), checkWeights(layer.Weights...)); err != nil {
			return fmt.Errorf("layer %d: %w", i+1, err)
		}
		inputs = len(layer.Biases)
	}
	if len(m.Layers) == 0 || inputs != 1 {
		return errors.New("its network must end in a layer of one node")
	}
	return cmp.Or(m.Output.check(), m.Output.checkRises())
}

func (m *MLP) size() (size int) {
	for _, layer := range m.Layers {
		size += len(layer.Biases) + len(layer.Weights)
	}
	return size
}

func (m *MLP) compile(l *layout) (search.Evaluator, error) {
	d, err := newDense(m, l)
	return &perceptron{dense: d}, err
}

// perceptron is a compiled MLP. It searches on its output before the last activation.
type perceptron struct {
	*dense
	passes sync.Pool
}

func (p *perceptron) Display(value float32) float64 { return float64(p.output.Apply(value)) }

func (p *perceptron) Evaluate(b *games.Batch, values []float32) {
	features := p.featuresOf(b)
	w, ok := p.passes.Get().(*pass)
	if !ok {
		w = new(pass)
	}
	clear(values)
	for symmetry := range p.symmetries {
		w.reset()
		for i := range b.Len() {
			p.encode(w, b.Planes(), features, b.Stride(), i, symmetry)
		}
		outputs := p.forward(w)
		for i := range b.Len() {
			values[i] += outputs[i*kernel.Width] / float32(len(p.symmetries))
		}
	}
	p.passes.Put(w)
}
