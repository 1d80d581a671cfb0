package models

import (
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/amazons"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

// slidingGames have square, diagonal and hexagonal neighbours, a neutral plane, and planes of several words.
var slidingGames = []*games.Game{othello.Game, checkers.Game, hex.Games[0], hex.Games[len(hex.Games)-1], amazons.Games[0]}

// slidingModel has some nodes that slide, one that does not, and a linear output that also reads the board.
func slidingModel(rng *random.Stream, game *games.Game) (*Model, *layout) {
	const sliding, output = 3, 4
	in := NewInputs(game, Sliding, game.Features()[:2])
	l, graph := must.Get(in.layOut(game)), new(Graph)
	link := func(from, node int) {
		graph.Links = append(graph.Links, Link{From: from, To: l.count + node, Weight: float32(rng.Uniform(0.5))})
	}
	for node, activation := range []Activation{ReLU, Tanh, Gaussian, Tanh, Linear} {
		graph.Nodes = append(graph.Nodes, Node{Bias: float32(rng.Uniform(0.5)), Activation: activation})
		first, end := 0, l.fixed
		if node < sliding {
			first, end = l.fixed, l.count
		}
		for from := first; from < end; from++ {
			if from == end-1 || rng.Happens(8/float64(end-first)) {
				link(from, node)
			}
		}
	}
	for node := range output {
		link(l.count+node, output)
	}
	return &Model{Game: game.Name(), Depth: 1, Inputs: in, Graph: graph}, l
}

// plainWindow lists the inputs of the window around a cell, as docs/files.md describes them.
func plainWindow(l *layout, window Window, inputs []float64, middle int) (seen []float64) {
	for plane := range l.game.Planes() + 1 {
		for _, cell := range window.Cells[middle] {
			switch {
			case cell >= 0 && plane < l.game.Planes():
				seen = append(seen, inputs[plane*l.cells+cell])
			case cell < 0 && plane == l.game.Planes():
				seen = append(seen, 1)
			default:
				seen = append(seen, 0)
			}
		}
	}
	return seen
}

// plainSliding returns a graph's output with some weights, by laying each sliding node on every cell.
func plainSliding(m *Model, l *layout, weights, inputs []float64) float64 {
	g, window, values := m.Graph, m.Inputs.Window(l.game), slices.Clone(inputs)
	for n, node := range g.Nodes {
		fire := func() float64 {
			sum := weights[n]
			for k, link := range g.Links {
				if link.To == l.count+n {
					sum += weights[len(g.Nodes)+k] * values[link.From]
				}
			}
			return exactActivations[node.Activation](sum)
		}
		if !slices.ContainsFunc(g.Links, func(link Link) bool { return link.To == l.count+n && l.isWindow(link) }) {
			values = append(values, fire())
			continue
		}
		total := 0.0
		for cell := range l.cells {
			copy(values[l.fixed:l.count], plainWindow(l, window, inputs, cell))
			total += fire()
		}
		values = append(values, total/math.Sqrt(float64(l.cells)))
	}
	return values[len(values)-1]
}

func exactWeights(m *Model) (weights []float64) {
	for _, w := range m.Weights() {
		weights = append(weights, float64(w))
	}
	return weights
}

func TestCompiledSlidingNodesEqualAWindowLaidOnEveryCell(t *testing.T) {
	rng := random.New(1)
	for _, game := range slidingGames {
		model, l := slidingModel(rng, game)
		evaluator := must.Get(model.Compile(game))
		for c := game.NewCursor(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
			batch := c.Children()
			values := make([]float32, batch.Stride())
			evaluator.Evaluate(batch, values)
			i := rng.IntN(batch.Len())
			e := exampleOf(game, batch.At(i))
			want := plainSliding(model, l, exactWeights(model), plainInputs(l, e, l.symmetries[0]))
			if math.Abs(float64(values[i])-want) > 1e-3*(1+math.Abs(want)) {
				t.Fatalf("%s after %v: compiled %v, plain %v", game.Name(), c.History(), values[i], want)
			}
		}
	}
}

func TestTheGradientsOfSlidingNodesMatchFiniteDifferences(t *testing.T) {
	rng := random.New(2)
	for _, game := range slidingGames[:3] {
		model, l := slidingModel(rng, game)
		examples := examplesAlong(rng, game, kernel.Lanes+3)
		u, gradients := must.Get(newUnrolled(model.Graph, l)), make([]float32, model.Size())
		u.gradient(gradients, examples)
		var inputs [][]float64
		for _, e := range examples {
			inputs = append(inputs, plainInputs(l, e, l.symmetries[0]))
		}
		for param, place := range u.places {
			const step = 1e-7
			lossAt := func(change float64) (loss float64) {
				weights := exactWeights(model)
				weights[place] += change
				for i, e := range examples {
					residual := plainSliding(model, l, weights, inputs[i]) - float64(e.Target)
					loss += float64(e.Weight) * residual * residual / 2
				}
				return loss / float64(len(examples))
			}
			want := (lossAt(step) - lossAt(-step)) / (2 * step)
			if got := float64(gradients[param]); math.Abs(got-want) > 1e-3*(0.1+math.Abs(want)) {
				t.Fatalf("%s, weight %d: the gradient is %v, and the difference %v", game.Name(), place, got, want)
			}
		}
	}
}
