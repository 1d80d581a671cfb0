package models_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
)

// BenchmarkNetwork times 10 hidden nodes and 125 links on the children of each position of some games,
// compiled and as a plain loop over the links. The loop is given its inputs as numbers beforehand.
func BenchmarkNetwork(b *testing.B) {
	const cells, hidden = 64, 10
	game, rng, graph := othello.Game, random.New(1), new(models.Graph)
	graph.Nodes = slices.Repeat([]models.Node{{Activation: models.Tanh}}, hidden+1)
	link := func(from, node int) {
		graph.Links = append(graph.Links, models.Link{From: from, To: cells + node, Weight: float32(rng.Uniform(1))})
	}
	for i, cell := range rand.New(rng).Perm(cells)[:51] {
		link(cell, i*hidden/51)
	}
	for from := range cells + hidden {
		link(from, hidden)
	}
	model := &models.Model{Game: game.Name(), Depth: 1, Inputs: models.NewInputs(game, models.Signed, nil), Graph: graph}
	evaluator, values := must.Get(model.Compile(game)), make([]float32, games.MaxMoves)

	var batches []*games.Batch
	var positions [][]float32
	for c := game.NewCursor(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
		own := game.NewCursor()
		for _, m := range c.History() {
			own.Push(m)
		}
		children := own.Children()
		batches = append(batches, children)
		for i := range children.Len() {
			positions = append(positions, append(encode(game, model.Inputs, children.At(i), game.Symmetries()[0]), make([]float32, hidden+1)...))
		}
	}
	var compiled, plain time.Duration
	for b.Loop() {
		began := time.Now()
		for _, batch := range batches {
			evaluator.Evaluate(batch, values[:batch.Stride()])
		}
		compiled, began = compiled+time.Since(began), time.Now()
		for _, nodes := range positions {
			links := graph.Links
			for to := cells; to < len(nodes); to++ {
				var sum float32
				for ; len(links) > 0 && links[0].To == to; links = links[1:] {
					sum += links[0].Weight * nodes[links[0].From]
				}
				nodes[to] = models.Tanh.Apply(sum)
			}
		}
		plain += time.Since(began)
	}
	b.ReportMetric(float64(len(graph.Links)), "links")
	b.ReportMetric(float64(compiled)/float64(b.N*len(positions)), "ns/position")
	b.ReportMetric(float64(plain)/float64(compiled), "times-plain")
}
