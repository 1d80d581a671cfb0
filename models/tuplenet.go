package models

import (
	"math"
	"math/bits"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

// tupleNet is compiled Tuples. The index of a placement is a sum over the pieces, so each byte of the
// planes looks up its part of many indices at once.
type tupleNet struct {
	*layout
	output         Activation
	phases, stride int
	// params has, for each phase, the linear weights and then each table. Padding follows, so that even
	// a game that stacks pieces on a cell cannot lead past the end.
	params []float32
	starts []uint32  // of each placement's table, within a phase
	bytes  []int     // those of the planes that hold cells, as 8·word + byte
	parts  []indices // for each group of placements, byte, and value of that byte
}

// indices are those of a group of placements, 16 bits each.
type indices [group / 4]uint64

const group = 32

func (t *Tuples) compile(l *layout) (search.Evaluator, error) { return newTupleNet(t, l) }

func newTupleNet(t *Tuples, l *layout) (*tupleNet, error) {
	if err := t.check(l); err != nil {
		return nil, err
	}
	n := &tupleNet{layout: l, output: t.Output, phases: t.Phases, stride: t.size() / t.Phases, params: make([]float32, t.size()+maxTableSize)}
	n.eachRow(t, func(row, flat []float32) { copy(flat, row) })
	for plane := range 2 * l.kinds {
		for cell := 0; cell < l.cells; cell += 8 {
			n.bytes = append(n.bytes, l.game.Bit(plane, cell)/8)
		}
	}
	start := 1 + len(l.rows)
	for _, table := range t.Tables {
		for _, cells := range table.Placements {
			n.place(cells, start)
		}
		start += len(table.Weights) / t.Phases
	}
	for values := range slices.Chunk(n.parts, 256) {
		for set := 3; set < 256; set++ {
			for w := 0; set&(set-1) != 0 && w < len(indices{}); w++ {
				values[set][w] = values[set&-set][w] + values[set&(set-1)][w]
			}
		}
	}
	return n, nil
}

// eachRow visits each phase of each row of weights, with its place among the params.
func (n *tupleNet) eachRow(t *Tuples, visit func(row, flat []float32)) {
	flat := n.params
	for phase := range n.phases {
		for _, row := range t.rows() {
			size := len(row) / n.phases
			visit(row[phase*size:][:size], flat[:size])
			flat = flat[size:]
		}
	}
}

// place adds a placement, and the part of its index that each single piece makes.
func (n *tupleNet) place(cells []int, start int) {
	lane, size := len(n.starts)%group, 256*len(n.bytes)
	if n.starts = append(n.starts, uint32(start)); lane == 0 {
		n.parts = append(n.parts, make([]indices, size)...)
	}
	parts := n.parts[len(n.parts)-size:]
	for digit, cell := range cells {
		for plane := range 2 * n.kinds {
			bit := n.game.Bit(plane, cell)
			worth := (plane + 1) * tableSize(2*n.kinds+1, len(cells)-1-digit)
			parts[256*slices.Index(n.bytes, bit/8)+1<<(bit%8)][lane/4] += uint64(worth) << (lane % 4 * 16)
		}
	}
}

// located is where a position's weights are.
type located struct {
	phase   int // where its weights begin among the params
	indices [maxPlacements / 4]uint64
}

// locate finds the weights of position i of rows with a stride.
func (n *tupleNet) locate(at *located, planes []uint64, stride, i int) {
	var few [128]int
	rows, pieces := few[:0], 0
	for k, b := range n.bytes {
		value := uint8(planes[b>>3*stride+i] >> (b & 7 * 8))
		rows, pieces = append(rows, k<<8|int(value)), pieces+bits.OnesCount8(value)
	}
	at.phase = min(pieces*n.phases/(n.cells+1), n.phases-1) * n.stride
	for parts, into := n.parts, at.indices[:]; len(parts) > 0; parts, into = parts[len(rows)<<8:], into[len(indices{}):] {
		addRows((*indices)(into), parts, rows)
	}
}

// addRows keeps its sums in registers. Inlined, it would run out of them.
//
//go:noinline
func addRows(sum *indices, parts []indices, rows []int) {
	var a, b, c, d, e, f, g, h uint64
	for _, row := range rows {
		p := &parts[row]
		a, b, c, d, e, f, g, h = a+p[0], b+p[1], c+p[2], d+p[3], e+p[4], f+p[5], g+p[6], h+p[7]
	}
	sum[0], sum[1], sum[2], sum[3], sum[4], sum[5], sum[6], sum[7] = a, b, c, d, e, f, g, h
}

// index returns the place of a placement's weight within the phase.
func (n *tupleNet) index(at *located, p int) int {
	return int(n.starts[p]) + int(uint16(at.indices[p>>2]>>(p&3*16)))
}

func (n *tupleNet) sum(at *located, features []float32, stride, i int) float32 {
	w, starts := n.params[at.phase:], n.starts
	a, b, c, d := w[0], float32(0), float32(0), float32(0)
	for k, four := range at.indices[:len(starts)/4] {
		s := (*[4]uint32)(starts[4*k:])
		a, b = a+w[s[0]+uint32(uint16(four))], b+w[s[1]+uint32(four)>>16]
		c, d = c+w[s[2]+uint32(uint16(four>>32))], d+w[s[3]+uint32(four>>48)]
	}
	for p := len(starts) &^ 3; p < len(starts); p++ {
		a += w[n.index(at, p)]
	}
	for f, row := range n.rows {
		b += w[1+f] * features[row*stride+i] / n.Features[f].Scale
	}
	return (a + b) + (c + d)
}

func (n *tupleNet) Display(value float32) float64 { return float64(n.output.Apply(value)) }

func (n *tupleNet) Evaluate(b *games.Batch, values []float32) {
	var features []float32
	if len(n.rows) > 0 {
		features = b.Features()
	}
	var at located
	for i := range b.Len() {
		n.locate(&at, b.Planes(), b.Stride(), i)
		values[i] = n.sum(&at, features, b.Stride(), i)
	}
}

// descend moves the weights for each example in turn, and returns the sum of squared errors. As in AdaGrad
// (Duchi, Hazan and Singer, 2011), a weight's steps shrink with the squared errors that it has seen, so
// that a rare pattern learns quickly and a common one settles.
func (n *tupleNet) descend(examples []Example, rate float32, seen []float32) (squares float64) {
	const patience = 25 // the sum of squared errors that halves a step's square
	var at located
	turned, perPlane := make([]uint64, n.game.Words()), n.game.Bit(1, 0)/64
	for _, e := range examples {
		clear(turned)
		for w, word := range e.Planes {
			plane, images := turned[w-w%perPlane:], n.game.Symmetries()[e.Symmetry][w%perPlane*64:]
			for ; word != 0; word &= word - 1 {
				cell := images[bits.TrailingZeros64(word)]
				plane[cell>>6] |= 1 << (cell & 63)
			}
		}
		n.locate(&at, turned, 1, 0)
		miss := n.output.Apply(n.sum(&at, e.Features, 1, 0)) - e.Target
		weights, seen := n.params[at.phase:], seen[at.phase:]
		move := func(w int, gradient float32) {
			seen[w] += float32(gradient * gradient)
			weights[w] -= rate * gradient / float32(math.Sqrt(float64(1+seen[w]/patience)))
		}
		gradient := float32(miss * e.Weight)
		for p := range n.starts {
			move(n.index(&at, p), gradient)
		}
		move(0, gradient)
		for f, row := range n.rows {
			move(1+f, gradient*e.Features[row]/n.Features[f].Scale)
		}
		squares += float64(miss * miss)
	}
	return squares
}
