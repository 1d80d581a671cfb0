package models

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

// exactActivations are in float64, in which finite differences are exact enough.
var exactActivations = map[Activation]func(float64) float64{
	Linear:   func(x float64) float64 { return x },
	ReLU:     func(x float64) float64 { return max(x, 0) },
	Tanh:     math.Tanh,
	Sigmoid:  func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
	Clipped:  func(x float64) float64 { return min(max(x, -1), 1) },
	Abs:      math.Abs,
	Gaussian: func(x float64) float64 { return 2*math.Exp(-x*x) - 1 },
	Sine:     math.Sin,
}

// tangledModel returns a graph of any shape, with each activation in turn as its output.
func tangledModel(rng *random.Stream, game *games.Game, turn int) *Model {
	in := NewInputs(game, []Encoding{Planes, Signed, NoBoard}[rng.IntN(3)], game.Features()[:3])
	in.Symmetric = rng.Happens(0.5)
	names, inputs, graph := slices.Sorted(maps.Keys(activations)), len(in.Names(game)), new(Graph)
	for node := range 1 + rng.IntN(5) {
		graph.Nodes = append(graph.Nodes, Node{Bias: float32(rng.Uniform(0.5)), Activation: names[rng.IntN(len(names))]})
		for from := range inputs + node {
			if rng.Happens(6/float64(inputs)) || from >= inputs && rng.Happens(0.7) {
				graph.Links = append(graph.Links, Link{From: from, To: inputs + node, Weight: float32(rng.Uniform(0.5))})
			}
		}
	}
	graph.Nodes[len(graph.Nodes)-1].Activation = names[turn%len(names)]
	return &Model{Game: game.Name(), Depth: 1, Inputs: in, Graph: graph}
}

func exampleOf(game *games.Game, v games.View) (e Example) {
	for w := range game.Words() {
		e.Planes = append(e.Planes, v.Word(w))
	}
	for f := range game.Features() {
		e.Features = append(e.Features, v.Feature(f))
	}
	return e
}

// examplesAlong returns the positions of a random game, with random targets.
func examplesAlong(rng *random.Stream, game *games.Game, count int) (examples []Example) {
	for c := game.NewCursor(); len(c.Moves()) > 0 && len(examples) < count; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
		e := exampleOf(game, c.Here().At(0))
		e.Symmetry, e.Target, e.Weight = rng.IntN(len(game.Symmetries())), float32(rng.Uniform(1)), float32(0.5+rng.Float64())
		examples = append(examples, e)
	}
	return examples
}

// plainInputs lists an example's inputs, as one of the symmetries that a model averages over sees them.
func plainInputs(l *layout, e Example, images []int) []float64 {
	inputs := make([]float64, l.count)
	for input := range l.board {
		weights := make([]float32, 64*len(e.Planes))
		shown := make([]int, l.cells)
		for cell := range shown {
			shown[cell] = l.game.Symmetries()[e.Symmetry][images[cell]]
		}
		l.spread(weights, input, 1, shown)
		for bit, weight := range weights {
			inputs[input] += float64(weight) * float64(e.Planes[bit/64]>>(bit%64)&1)
		}
	}
	for f, row := range l.rows {
		inputs[l.board+f] = float64(e.Features[row] / l.Features[f].Scale)
	}
	return inputs
}

// plainGraphLoss is the mean loss of a graph with some weights, given each example's inputs under each symmetry.
func plainGraphLoss(g *Graph, weights []float64, examples []Example, inputs [][][]float64) (loss float64) {
	output := g.Nodes[len(g.Nodes)-1].Activation
	for i, e := range examples {
		mean := 0.0
		for _, seen := range inputs[i] {
			values, sum := slices.Clone(seen), 0.0
			for n, node := range g.Nodes {
				sum = weights[n]
				for k, link := range g.Links {
					if link.To == len(values) {
						sum += weights[len(g.Nodes)+k] * values[link.From]
					}
				}
				values = append(values, exactActivations[node.Activation](sum))
			}
			mean += sum / float64(len(inputs[i]))
		}
		residual := exactActivations[output](mean) - float64(e.Target)
		if output == Tanh {
			loss += float64(e.Weight) * (math.Log(math.Cosh(mean)) - float64(e.Target)*mean)
		} else {
			loss += float64(e.Weight) * residual * residual / 2
		}
	}
	return loss / float64(len(examples))
}

func TestAGraphsGradientsMatchFiniteDifferences(t *testing.T) {
	rng := random.New(1)
	for turn := range 4 * len(activations) {
		game := []*games.Game{othello.Game, checkers.Game}[rng.IntN(2)]
		model, examples := tangledModel(rng, game, turn), examplesAlong(rng, game, kernel.Lanes+3)
		l := must.Get(model.Inputs.layOut(game))
		u, gradients := must.Get(newUnrolled(model.Graph, l)), make([]float32, model.Size())
		u.gradient(gradients, examples)

		inputs := make([][][]float64, len(examples))
		for i, e := range examples {
			for _, images := range l.symmetries {
				inputs[i] = append(inputs[i], plainInputs(l, e, images))
			}
		}
		for param, place := range u.places {
			const step = 1e-7
			lossAt := func(change float64) float64 {
				var weights []float64
				for _, w := range model.Weights() {
					weights = append(weights, float64(w))
				}
				weights[place] += change
				return plainGraphLoss(model.Graph, weights, examples, inputs)
			}
			want := (lossAt(step) - lossAt(-step)) / (2 * step)
			if got := float64(gradients[param]); math.Abs(got-want) > 1e-3*(0.1+math.Abs(want)) {
				t.Fatalf("weight %d of %+v with %+v: the gradient is %v, and the difference %v", place, model.Graph, model.Inputs, got, want)
			}
		}
	}
}
