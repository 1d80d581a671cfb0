package models

import (
	"math/bits"

	"github.com/spar/spar/internal/base/kernel"
)

// directShare is the part of the learning rate that a link from an input straight to the output gets.
// Every position moves such a weight, and the others only while their node is active.
const directShare = 0.15

// unrolled is a graph laid out for backpropagation, on kernel.Lanes positions at once. Its values are
// rows: the inputs, a row of ones for the biases, and then each node under each symmetry.
type unrolled struct {
	*layout
	units  []unit
	params []float32 // node by node: its bias, and then its links
	places []int     // of each param among the model's Weights
	shares []float32 // of the learning rate, for each param

	terms          [][]kernel.Term
	values, deltas []float32

	// These have a place for each cell. They pool the copies of a sliding node, and spread its delta over them.
	everyCell, firstRows []uint32
	poolings             []float32
}

// unit is a node with a copy for each symmetry, or if it slides for each cell.
type unit struct {
	activation kernel.Activation
	first, end int       // its params
	rows       []uint32  // for each of those, the row that each copy reads
	fromUnits  []inflow  // its links that come from other nodes
	sums       []float32 // before its activation
	copies     []float32 // if it slides: the values of its copies, and then their deltas
}

type inflow struct{ unit, param int }

func newUnrolled(g *Graph, l *layout) (*unrolled, error) {
	into, err := g.incoming(l.count)
	if err != nil {
		return nil, err
	}
	slides, err := l.slidingNodes(into)
	if err != nil {
		return nil, err
	}
	linksInto := make([][]int, len(g.Nodes))
	for i, link := range g.Links {
		linksInto[link.To-l.count] = append(linksInto[link.To-l.count], i)
	}
	u := &unrolled{layout: l, terms: l.inputTerms(), firstRows: make([]uint32, l.cells)}
	for cell := range uint32(l.cells) {
		u.everyCell, u.poolings = append(u.everyCell, cell), append(u.poolings, l.pooling())
	}
	for n, node := range g.Nodes {
		next, copies := unit{activation: activations[node.Activation], first: len(u.params)}, len(l.symmetries)
		if slides[n] {
			copies = l.cells
			next.copies = make([]float32, copies*kernel.Lanes)
		}
		next.sums = make([]float32, copies*kernel.Lanes)
		u.addParam(node.Bias, n, 1)
		for range copies {
			next.rows = append(next.rows, uint32(l.count))
		}
		for _, i := range linksInto[n] {
			link, share := g.Links[i], float32(1)
			if link.From >= l.count {
				next.fromUnits = append(next.fromUnits, inflow{unit: link.From - l.count, param: len(u.params)})
			} else if n == len(g.Nodes)-1 {
				share = directShare
			}
			u.addParam(link.Weight, len(g.Nodes)+i, share)
			for s := range copies {
				next.rows = append(next.rows, uint32(u.row(link.From, s)))
			}
		}
		next.end = len(u.params)
		u.units = append(u.units, next)
	}
	u.values = make([]float32, (l.count+1)*kernel.Lanes+len(u.units)*u.width())
	u.deltas = make([]float32, len(u.units)*u.width())
	return u, nil
}

func (u *unrolled) addParam(weight float32, place int, share float32) {
	u.params = append(u.params, weight)
	u.places = append(u.places, place)
	u.shares = append(u.shares, share)
}

// width returns the length of all copies of a node together.
func (u *unrolled) width() int { return len(u.symmetries) * kernel.Lanes }

// row returns where an input or a node has its values under a symmetry, or an input of the window at a cell.
func (u *unrolled) row(from, symmetry int) int {
	switch {
	case from < u.board:
		cell := from % u.cells
		return from - cell + u.symmetries[symmetry][cell]
	case from < u.fixed:
		return from
	case from < u.count:
		return u.windowRow(from, symmetry)
	}
	return u.count + 1 + (from-u.count)*len(u.symmetries) + symmetry
}

// windowRow finds an input of the window among those of the board. Its own row stays 0.
func (u *unrolled) windowRow(input, middle int) int {
	plane, place := (input-u.fixed)/len(u.window.Places), (input-u.fixed)%len(u.window.Places)
	cell, marksOffBoard := u.window.Cells[middle][place], plane == u.game.Planes()
	switch {
	case cell >= 0 && !marksOffBoard:
		return plane*u.cells + cell
	case cell < 0 && marksOffBoard:
		return u.count
	}
	return input
}

func (u *unrolled) valuesOf(n int) []float32 {
	return u.values[u.row(u.count+n, 0)*kernel.Lanes:][:u.width()]
}

func (u *unrolled) deltasOf(n int) []float32 { return u.deltas[n*u.width():][:u.width()] }

// encode writes up to kernel.Lanes examples into the rows of the inputs.
func (u *unrolled) encode(examples []Example) {
	clear(u.values[:(u.count+1)*kernel.Lanes])
	for lane := range examples {
		e, column := &examples[lane], u.values[lane:]
		for w := 0; u.board > 0 && w < len(e.Planes); w++ {
			terms := u.terms[e.Symmetry][64*w:][:64]
			for word := e.Planes[w]; word != 0; word &= word - 1 {
				term := terms[bits.TrailingZeros64(word)]
				column[term.Row*kernel.Lanes] += term.Value
			}
		}
		for f, row := range u.rows {
			column[(u.board+f)*kernel.Lanes] = e.Features[row] / u.Features[f].Scale
		}
		column[u.count*kernel.Lanes] = 1
	}
}

// forward returns the output's sum for each lane, as the mean over its copies.
func (u *unrolled) forward() (mean [kernel.Lanes]float32) {
	last := len(u.units) - 1
	for n := range u.units {
		unit := &u.units[n]
		kernel.Combine(unit.sums, u.values, unit.rows, u.params[unit.first:unit.end])
		if unit.copies != nil {
			unit.activation.Forward(unit.copies, unit.sums)
			kernel.Combine(u.valuesOf(n), unit.copies, u.everyCell, u.poolings)
		} else if n < last {
			unit.activation.Forward(u.valuesOf(n), unit.sums)
		}
	}
	for s := range u.symmetries {
		kernel.Scatter(mean[:], u.units[last].sums[s*kernel.Lanes:][:kernel.Lanes], once)
	}
	for lane := range mean {
		mean[lane] /= float32(len(u.symmetries))
	}
	return mean
}

// backward adds to the gradients, given the loss's slope with respect to what forward returned.
func (u *unrolled) backward(gradients []float32, slopes [kernel.Lanes]float32) {
	last := len(u.units) - 1
	clear(u.deltas)
	for lane := range slopes {
		slopes[lane] /= float32(len(u.symmetries))
	}
	for s := range u.symmetries {
		copy(u.deltasOf(last)[s*kernel.Lanes:], slopes[:])
	}
	for n := last; n >= 0; n-- {
		unit, deltas := &u.units[n], u.deltasOf(n)
		if unit.copies != nil {
			kernel.Combine(unit.copies, deltas, u.firstRows, u.poolings[:1])
			deltas = unit.copies
		}
		if n < last {
			unit.activation.Backward(deltas, unit.sums)
		}
		kernel.Correlate(gradients[unit.first:unit.end], u.values, unit.rows, deltas)
		for _, from := range unit.fromUnits {
			kernel.Scatter(u.deltasOf(from.unit), deltas, []kernel.Term{{Value: u.params[from.param]}})
		}
	}
}

// gradient writes the gradient of a batch's mean loss, and returns its sum of squared errors.
func (u *unrolled) gradient(gradients []float32, batch []Example) (squares float64) {
	output := u.units[len(u.units)-1].activation
	clear(gradients)
	for first := 0; first < len(batch); first += kernel.Lanes {
		examples := batch[first:min(first+kernel.Lanes, len(batch))]
		u.encode(examples)
		sums := u.forward()
		var slopes [kernel.Lanes]float32
		for lane := range examples {
			residual := output.Apply(sums[lane]) - examples[lane].Target
			squares += float64(residual * residual)
			slopes[lane] = residual * examples[lane].Weight / float32(len(batch))
			if output != kernel.Tanh { // whose loss is cross-entropy
				slopes[lane] *= output.Slope(sums[lane])
			}
		}
		u.backward(gradients, slopes)
	}
	return squares
}
