package models

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/search"
)

// Graph is a feed-forward network of any shape, as NEAT evolves them. The inputs have the first
// numbers and the Nodes the next ones. Every link leads to a higher number, and the last node is
// the output.
type Graph struct {
	Nodes []Node `json:"nodes" strict:"nonempty"`
	Links []Link `json:"links"`
}

// Node adds its bias to what its links bring, and applies its activation.
type Node struct {
	Bias       float32    `json:"bias"`
	Activation Activation `json:"activation"`
}

// Link carries a value, times its weight, from an input or a node to a node.
type Link struct {
	From   int     `json:"from"`
	To     int     `json:"to"`
	Weight float32 `json:"weight"`
}

// The largest graph, and the largest size of a weight in any model.
const (
	maxNodes  = 10_000
	maxLinks  = 1_000_000
	maxWeight = 1e9
)

// Output computes the network's output link by link. It is what a compiled graph does faster, if no node slides.
func (g *Graph) Output(inputs []float32) float32 {
	values := slices.Clone(inputs)
	for _, node := range g.Nodes {
		sum := node.Bias
		for _, link := range g.Links {
			if link.To == len(values) {
				sum += float32(link.Weight * values[link.From])
			}
		}
		values = append(values, node.Activation.Apply(sum))
	}
	return values[len(values)-1]
}

func (g *Graph) size() int { return len(g.Nodes) + len(g.Links) }

func checkWeights(weights ...float32) error {
	for _, w := range weights {
		if !(w >= -maxWeight && w <= maxWeight) {
			return fmt.Errorf("it has a weight of %v, and the limit is ±%v", w, maxWeight)
		}
	}
	return nil
}

// incoming checks the graph, and returns the links into each node.
func (g *Graph) incoming(inputs int) ([][]Link, error) {
	if len(g.Nodes) == 0 {
		return nil, errors.New("its network has no output")
	}
	if len(g.Nodes) > maxNodes || len(g.Links) > maxLinks {
		return nil, fmt.Errorf("its network is past the limit of %d nodes and %d links", maxNodes, maxLinks)
	}
	for _, node := range g.Nodes {
		if err := errors.Join(node.Activation.check(), checkWeights(node.Bias)); err != nil {
			return nil, err
		}
	}
	into := make([][]Link, len(g.Nodes))
	for _, link := range g.Links {
		if link.From < 0 || link.From >= link.To || link.To < inputs || link.To-inputs >= len(into) {
			return nil, fmt.Errorf("its link from %d to %d does not lead forward to one of nodes %d to %d",
				link.From, link.To, inputs, inputs+len(into)-1)
		}
		if err := checkWeights(link.Weight); err != nil {
			return nil, err
		}
		into[link.To-inputs] = append(into[link.To-inputs], link)
	}
	return into, nil
}

// network is a compiled model. It searches on its output before the last activation.
type network struct {
	program *kernel.Program
	last    Activation
}

func (n network) Evaluate(b *games.Batch, values []float32) {
	var rows kernel.Batch // filled in place: a literal is built aside and copied, which shows in games a second
	rows.Scratch = b.Scratch(n.program.ScratchSize())
	rows.Len, rows.Stride, rows.Planes = b.Len(), b.Stride(), b.Planes()
	if n.program.ReadsFeatures() {
		rows.Features = b.Features()
	}
	n.program.Run(&rows, values)
}

func (n network) Display(value float32) float64 { return float64(n.last.Apply(value)) }

func (g *Graph) compile(l *layout) (search.Evaluator, error) {
	into, err := g.incoming(l.count)
	if err != nil {
		return nil, err
	}
	if len(l.window.Places) > 0 {
		return g.compileSliding(l, into)
	}
	return g.compileFixed(l, into), nil
}

// compileFixed gives each hidden node that depends on the board a copy for each symmetry. The output
// averages over the copies.
func (g *Graph) compileFixed(l *layout, into [][]Link) network {
	features := 0
	for _, row := range l.rows {
		features = max(features, row+1)
	}
	c := compiler{layout: l, program: kernel.NewProgram(l.game.Words(), features), bits: make([]float32, 64*l.game.Words())}
	last := len(g.Nodes) - 1
	c.copies = make([][]kernel.Slot, last)
	for _, i := range schedule(into, l.count) {
		node := g.Nodes[i]
		for s := range l.symmetries {
			c.copies[i] = append(c.copies[i], c.add(node.Bias, activations[node.Activation], into[i], s, s+1))
			if !slices.ContainsFunc(into[i], c.varies) {
				break
			}
		}
	}
	searched, shown := Linear, g.Nodes[last].Activation
	if !shown.rises() {
		searched, shown = shown, searched
	}
	c.add(g.Nodes[last].Bias, activations[searched], into[last], 0, len(l.symmetries))
	return network{c.program, shown}
}

// schedule returns the hidden nodes that lead to the output, the farthest from it first. Nodes that are equally
// far do not read each other, so a processor works on them at once.
func schedule(into [][]Link, inputs int) []int {
	last := len(into) - 1
	distance := make([]int, len(into)) // in links, by the longest path
	var order []int
	for i := last; i >= 0; i-- {
		if i < last && distance[i] == 0 {
			continue
		}
		order = append(order, i)
		for _, link := range into[i] {
			if from := link.From - inputs; from >= 0 {
				distance[from] = max(distance[from], distance[i]+1)
			}
		}
	}
	hidden := order[1:]
	slices.SortStableFunc(hidden, func(a, b int) int { return distance[b] - distance[a] })
	return hidden
}

type compiler struct {
	*layout
	program *kernel.Program
	copies  [][]kernel.Slot // of each hidden node
	bits    []float32
	terms   []kernel.Link
}

// varies reports whether a link's source differs between symmetries.
func (c *compiler) varies(link Link) bool {
	return link.From < c.board || link.From >= c.count && len(c.copies[link.From-c.count]) > 1
}

// add appends a node whose sum is the mean over the symmetries from first up to end.
func (c *compiler) add(bias float32, activation kernel.Activation, links []Link, first, end int) kernel.Slot {
	clear(c.bits)
	c.terms = c.terms[:0]
	for _, link := range links {
		share := link.Weight / float32(end-first)
		switch {
		case link.From < c.board:
			for _, images := range c.symmetries[first:end] {
				c.spread(c.bits, link.From, share, images)
			}
		case link.From < c.count:
			f := link.From - c.board
			c.terms = append(c.terms, kernel.Link{From: c.program.Feature(c.rows[f]), Weight: link.Weight / c.Features[f].Scale})
		case c.varies(link):
			for _, slot := range c.copies[link.From-c.count][first:end] {
				c.terms = append(c.terms, kernel.Link{From: slot, Weight: share})
			}
		default:
			c.terms = append(c.terms, kernel.Link{From: c.copies[link.From-c.count][0], Weight: link.Weight})
		}
	}
	return c.program.Add(bias, activation, c.bits, c.terms)
}
