package models

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

// Tuples is an n-tuple network (Lucas, 2008): the sum of a weight for what stands on each of some lists
// of cells. Each of its Phases, which divide a game by the number of pieces, has weights of its own.
type Tuples struct {
	Phases int          `json:"phases"`
	Tables []TupleTable `json:"tables"`
	// Linear has, for each phase, a bias and then a weight for each feature among the inputs.
	Linear []float32  `json:"linear"`
	Output Activation `json:"output"`
}

// TupleTable is the weights that some lists of cells share. The cells are the digits of an index, the
// first the highest: 0 if empty, then the mover's kinds of piece, then the opponent's.
type TupleTable struct {
	Placements [][]int   `json:"placements"`
	Weights    []float32 `json:"weights"` // phase by phase
}

// The largest n-tuple network.
const (
	maxTableSize    = 1 << 16 // in one phase
	maxPlacements   = 1024
	maxTupleWeights = 8_000_000
)

var errLargeTuples = fmt.Errorf("its tuples are past the limit of %d placements, %d weights for each, and %d in all", maxPlacements, maxTableSize, maxTupleWeights)

// tableSize returns the weights for some cells, or more than the limit.
func tableSize(states, cells int) int {
	size := 1
	for ; cells > 0 && size <= maxTableSize; cells-- {
		size *= states
	}
	return size
}

func (t *Tuples) size() (size int) {
	for _, row := range t.rows() {
		size += len(row)
	}
	return size
}

func (t *Tuples) rows() [][]float32 {
	rows := [][]float32{t.Linear}
	for _, table := range t.Tables {
		rows = append(rows, table.Weights)
	}
	return rows
}

func (t *Tuples) clone() *Tuples {
	c := &Tuples{t.Phases, slices.Clone(t.Tables), slices.Clone(t.Linear), t.Output}
	for i := range c.Tables {
		c.Tables[i].Weights = slices.Clone(c.Tables[i].Weights)
	}
	return c
}

func (t *Tuples) check(l *layout) error {
	if l.Board != Planes {
		return errors.New("its tuples need the board as planes")
	}
	if t.Phases < 1 || t.Phases > l.cells+1 || len(t.Linear) != t.Phases*(1+len(l.rows)) {
		return fmt.Errorf("its %d phases do not fit the board, or its %d linear weights", t.Phases, len(t.Linear))
	}
	placements := 0
	for i, table := range t.Tables {
		for _, cells := range table.Placements {
			size := tableSize(2*l.kinds+1, len(cells))
			if placements++; size > maxTableSize || placements > maxPlacements {
				return errLargeTuples
			}
			if len(cells) == 0 || len(table.Weights) != t.Phases*size || slices.Min(cells) < 0 || slices.Max(cells) >= l.cells {
				return fmt.Errorf("the cells %v do not fit the board, or the %d weights of its table %d", cells, len(table.Weights), i+1)
			}
		}
	}
	for _, row := range t.rows() {
		if err := checkWeights(row...); err != nil {
			return err
		}
	}
	if t.size() > maxTupleWeights {
		return errLargeTuples
	}
	return cmp.Or(t.Output.check(), t.Output.checkRises())
}

// tupleNet is compiled Tuples. The index of a placement is a sum over the pieces, so each byte of the
// planes looks up its part of 16 indices at once.
type tupleNet struct {
	*layout
	tuples *Tuples
	places []place  // of each placement
	bytes  []uint16 // those of the planes that hold cells, as 8·word + byte
	parts  [][256]indices
}

type place struct {
	weights []float32
	size    int
}

// indices are those of 16 placements, 16 bits each.
type indices [4]uint64

func (t *Tuples) compile(l *layout) (search.Evaluator, error) { return t.net(l) }

func (t *Tuples) net(l *layout) (*tupleNet, error) {
	if err := t.check(l); err != nil {
		return nil, err
	}
	n, byteOf := &tupleNet{layout: l, tuples: t}, map[int]int{}
	for plane := range 2 * l.kinds {
		for cell := 0; cell < l.cells; cell += 8 {
			byteOf[l.game.Bit(plane, cell)/8] = len(n.bytes)
			n.bytes = append(n.bytes, uint16(l.game.Bit(plane, cell)/8))
		}
	}
	for _, table := range t.Tables {
		for _, cells := range table.Placements {
			group, lane := len(n.places)/16, len(n.places)%16
			if n.places = append(n.places, place{table.Weights, len(table.Weights) / t.Phases}); lane == 0 {
				n.parts = append(n.parts, make([][256]indices, len(n.bytes))...)
			}
			for digit, cell := range cells {
				for plane := range 2 * l.kinds {
					bit := l.game.Bit(plane, cell)
					n.parts[group*len(n.bytes)+byteOf[bit/8]][1<<(bit%8)][lane/4] += uint64((plane+1)*tableSize(2*l.kinds+1, len(cells)-1-digit)) << (lane % 4 * 16)
				}
			}
		}
	}
	for i := range n.parts {
		for part, set := &n.parts[i], 3; set < 256; set++ {
			for w := 0; set&(set-1) != 0 && w < 4; w++ {
				part[set][w] = part[set&-set][w] + part[set&(set-1)][w]
			}
		}
	}
	return n, nil
}

// locate writes the index of each placement's weight for position i of rows with a stride, and
// returns its phase.
func (n *tupleNet) locate(into *[maxPlacements]uint32, planes []uint64, stride, i int) (phase int) {
	pieces := 0
	for w := range n.game.Words() {
		pieces += bits.OnesCount64(planes[w*stride+i])
	}
	phase = min(pieces*n.tuples.Phases/(n.cells+1), n.tuples.Phases-1)
	for first, parts := 0, n.parts; len(parts) > 0; first, parts = first+16, parts[len(n.bytes):] {
		var a, b, c, d uint64
		for k, at := range n.bytes {
			part := &parts[k][uint8(planes[int(at/8)*stride+i]>>(at%8*8))]
			a, b, c, d = a+part[0], b+part[1], c+part[2], d+part[3]
		}
		for w, four := range [4]uint64{a, b, c, d} {
			*(*[4]uint32)(into[first+4*w:]) = [4]uint32{uint32(uint16(four)), uint32(four) >> 16, uint32(uint16(four >> 32)), uint32(four >> 48)}
		}
	}
	for p := range n.places {
		// Only a game that stacks pieces on a cell could pass the end of a table.
		into[p] = min(into[p], uint32(n.places[p].size-1)) + uint32(phase*n.places[p].size)
	}
	return phase
}

func (n *tupleNet) linear(phase int) []float32 {
	return n.tuples.Linear[phase*(1+len(n.rows)):][:1+len(n.rows)]
}

func (n *tupleNet) sum(at *[maxPlacements]uint32, phase int, features []float32, stride, i int) float32 {
	linear := n.linear(phase)
	sum := linear[0]
	for p := range n.places {
		sum += n.places[p].weights[at[p]]
	}
	for f, row := range n.rows {
		sum += linear[1+f] * features[row*stride+i] / n.Features[f].Scale
	}
	return sum
}

func (n *tupleNet) Show(value float32) float64 { return float64(n.tuples.Output.Apply(value)) }

func (n *tupleNet) Evaluate(b *games.Batch, values []float32) {
	var features []float32
	if len(n.rows) > 0 {
		features = b.Features()
	}
	var at [maxPlacements]uint32
	for i := range b.Len() {
		values[i] = n.sum(&at, n.locate(&at, b.Planes(), b.Stride(), i), features, b.Stride(), i)
	}
}

// descend moves the weights for each example in turn, and returns the sum of squared errors.
func (n *tupleNet) descend(examples []Example, rate float32) (squares float64) {
	var at [maxPlacements]uint32
	turned := make([]uint64, n.game.Words())
	for _, e := range examples {
		clear(turned)
		for w, word := range e.Planes {
			for perPlane := n.game.Bit(1, 0) / 64; word != 0; word &= word - 1 {
				bit := n.game.Bit(w/perPlane, n.game.Symmetries()[e.Symmetry][w%perPlane*64+bits.TrailingZeros64(word)])
				turned[bit/64] |= 1 << (bit % 64)
			}
		}
		phase := n.locate(&at, turned, 1, 0)
		miss := n.tuples.Output.Apply(n.sum(&at, phase, e.Features, 1, 0)) - e.Target
		step, linear := float32(rate*miss*e.Weight), n.linear(phase)
		for p := range n.places {
			n.places[p].weights[at[p]] -= step
		}
		linear[0] -= step
		for f, row := range n.rows {
			linear[1+f] -= step * e.Features[row] / n.Features[f].Scale
		}
		squares += float64(miss * miss)
	}
	return squares
}
