package models

import (
	"errors"
	"math"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/search"
)

// A sliding node reads a window, and nothing else. It is applied at every cell, and its value is the sum
// over the root of their number, which keeps it about as large as another node's. It leads only to the output.
//
// So all sliding nodes together are a function of each window's contents, and are compiled into tables.

// pooling returns what a sliding node's sum is multiplied by.
func (l *layout) pooling() float32 { return float32(1 / math.Sqrt(float64(l.cells))) }

func (l *layout) isWindow(link Link) bool { return link.From >= l.fixed && link.From < l.count }

// slidingNodes marks the nodes that slide, given the links into each.
func (l *layout) slidingNodes(into [][]Link) ([]bool, error) {
	slides, last := make([]bool, len(into)), len(into)-1
	for n, links := range into {
		slides[n] = slices.ContainsFunc(links, l.isWindow)
		for _, link := range links {
			fromSliding := link.From >= l.count && slides[link.From-l.count]
			if slides[n] && (n == last || !l.isWindow(link)) || fromSliding && n != last {
				return nil, errors.New("a node that reads the window must be hidden, read nothing else, and lead only to the output")
			}
		}
	}
	return slides, nil
}

// slidingNet is a compiled graph that has sliding nodes.
type slidingNet struct {
	network // the other nodes
	tables  *tupleNet
}

func (n slidingNet) Evaluate(b *games.Batch, values []float32) {
	n.network.Evaluate(b, values)
	at := kernel.Borrow[lookup](b.Scratch)
	for i := range b.Len() {
		n.tables.locate(at, b.Planes(), b.Stride(), i)
		values[i] += n.tables.sum(at.rows[:n.tables.placements], 0, nil, 0, 0)
	}
}

// sliders are the sliding nodes of a graph. Each slice has a number for each node.
type sliders struct {
	*layout
	activations []kernel.Activation
	biases      []float32
	outputs     []float32   // the weight towards the output, pooled
	weights     [][]float32 // for each input of the window
}

func (g *Graph) compileSliding(l *layout, into [][]Link) (search.Evaluator, error) {
	slides, err := l.slidingNodes(into)
	if err != nil {
		return nil, err
	}
	last := len(into) - 1
	if err := g.Nodes[last].Activation.checkRises(); err != nil {
		return nil, err
	}
	s := sliders{layout: l, weights: make([][]float32, l.count-l.fixed)}
	for n, node := range g.Nodes {
		if !slides[n] {
			continue
		}
		s.add(node, into[n])
		into[n] = nil
		into[last] = slices.DeleteFunc(into[last], func(link Link) bool {
			if link.From == l.count+n {
				s.outputs[len(s.outputs)-1] += float32(link.Weight * l.pooling())
			}
			return link.From == l.count+n
		})
	}
	tables, err := s.compile()
	return slidingNet{network: g.compileFixed(l, into), tables: tables}, err
}

func (s *sliders) add(node Node, links []Link) {
	s.activations = append(s.activations, activations[node.Activation])
	s.biases, s.outputs = append(s.biases, node.Bias), append(s.outputs, 0)
	for input := range s.weights {
		s.weights[input] = append(s.weights[input], 0)
	}
	for _, link := range links {
		s.weights[link.From-s.fixed][len(s.biases)-1] += link.Weight
	}
}

// compile makes a table for each shape that the window has on the board.
func (s *sliders) compile() (*tupleNet, error) {
	t := &Tuples{Phases: 1, Linear: []float32{0}, Output: Linear, Tables: sharedByShape(s.game.Board(), s.window.tuples())}
	for i, table := range t.Tables {
		sums := slices.Clone(s.biases)
		var places []int // that are on the board
		for place, cell := range s.window.Cells[table.Placements[0][0]] {
			if cell >= 0 {
				places = append(places, place)
			} else {
				s.addInput(sums, sums, s.game.Planes(), place)
			}
		}
		t.Tables[i].Weights = s.fill(nil, places, append(sums, make([]float32, len(places)*len(sums))...))
	}
	board, err := Inputs{Board: Planes}.layOut(s.game)
	if err != nil {
		return nil, err
	}
	return newTupleNet(t, board)
}

// addInput writes the sums of the nodes once one more input is 1.
func (s *sliders) addInput(after, before []float32, plane, place int) {
	for n, weight := range s.weights[plane*len(s.window.Places)+place] {
		after[n] = before[n] + weight
	}
}

// fill appends an entry for each thing that some places can hold. Sums begins with those of the nodes so
// far, and has room for as many again for each place.
func (s *sliders) fill(entries []float32, places []int, sums []float32) []float32 {
	if len(places) == 0 {
		var value float32
		for n, activation := range s.activations {
			value += float32(s.outputs[n] * activation.Apply(sums[n]))
		}
		return append(entries, value)
	}
	next := sums[len(s.biases):]
	copy(next, sums[:len(s.biases)])
	entries = s.fill(entries, places[1:], next)
	for plane := range s.game.Planes() {
		s.addInput(next, sums, plane, places[0])
		entries = s.fill(entries, places[1:], next)
	}
	return entries
}
