package models

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/hugepage"
	"github.com/spar/spar/internal/base/kernel"
)

// Vectors make some [Tuples] a pattern network. Each entry is a vector that all phases share, and each
// phase has a small head that turns their sum into a value:
//
//	value = Scale × Weights[phase] · relu(Biases[phase] + Σ entries)
//
// The first lane skips the ReLU, so it is an n-tuple network's weight. Each feature among the inputs
// also has a table, whose entry it chooses by its value.
type Vectors struct {
	Width   int       `json:"width"`
	Scale   float32   `json:"scale"` // the usual size of a value
	Biases  []float32 `json:"biases" strict:"nonempty"`
	Weights []float32 `json:"weights" strict:"nonempty"`
	// Entries are those of each table and then of each feature, in 4,096ths. At 16 bits, a vector of
	// 32 is one cache line. The agent file has them apart.
	Entries []int16 `json:"-"`
}

const (
	maxWidth         = 256
	maxVectorWeights = 28_000_000 // which leave room in an agent file

	// A feature's table reaches from -8 to 8 times its scale, in eighths.
	featureEntries  = kernel.Bins
	entriesPerScale = 8
)

func (v *Vectors) clone() *Vectors {
	c := *v
	c.Biases, c.Weights = slices.Clone(v.Biases), slices.Clone(v.Weights)
	c.Entries = hugepage.Make[int16](len(v.Entries))
	copy(c.Entries, v.Entries)
	return &c
}

// eachEntry visits each number of the entries, and rounds it back if visit has changed it.
func (v *Vectors) eachEntry(visit func(*float32)) {
	var weight float32
	for i, entry := range v.Entries {
		weight = float32(entry) * kernel.Quantum
		visit(&weight)
		if rounded := int16(math.Round(float64(min(max(weight/kernel.Quantum, math.MinInt16), math.MaxInt16)))); rounded != entry {
			v.Entries[i] = rounded
		}
	}
}

// ofPhase returns a phase's part of the Biases or the Weights.
func (v *Vectors) ofPhase(all []float32, phase int) []float32 { return all[phase*v.Width:][:v.Width] }

// vectorCount returns the entries of a pattern network's tables and features together.
func (t *Tuples) vectorCount(l *layout) int {
	count := len(l.rows) * featureEntries
	for _, table := range t.Tables {
		count += l.tableSize(table)
	}
	return count
}

func checkWidth(width int) error {
	if width < kernel.Width || width > maxWidth || width%kernel.Width != 0 {
		return fmt.Errorf("its width is %d, and must be a multiple of %d up to %d", width, kernel.Width, maxWidth)
	}
	return nil
}

func (t *Tuples) checkVectors(l *layout) error {
	v := t.Vectors
	if err := checkWidth(v.Width); err != nil {
		return err
	}
	hasWeights := func(table TupleTable) bool { return len(table.Weights) > 0 }
	switch want := t.vectorCount(l) * v.Width; {
	case want > maxVectorWeights || t.placements()+len(l.rows) > maxPlacements:
		return errLargeTuples
	case len(t.Tables) == 0 && l.board > 0 || len(t.Linear) > 0 || slices.ContainsFunc(t.Tables, hasWeights):
		return errors.New("with vectors it needs a table, and can have no linear weights and none in its tables")
	case len(v.Entries) != want:
		return fmt.Errorf("its entries have %d numbers, and its tables and features need %d", len(v.Entries), want)
	case len(v.Biases) != t.Phases*v.Width || len(v.Weights) != t.Phases*v.Width:
		return fmt.Errorf("its vectors need %d biases and as many weights", t.Phases*v.Width)
	case !(v.Scale > 0 && v.Scale <= maxWeight):
		return fmt.Errorf("its scale is %v, and must be above 0 and at most %v", v.Scale, maxWeight)
	}
	return nil
}

// patternNet is a compiled pattern network. It shares the model's Vectors.
type patternNet struct {
	*locator
	*Vectors
	output   Activation
	reads    int // the entries that a position reads
	binnings []kernel.Binning
	// bitCost is the time that it takes to change one bit of the planes, if valuing a position afresh takes 1.
	bitCost float32
}

// patternPass is the working space for one position on its way through a patternNet.
type patternPass struct {
	lookup
	sum    [maxWidth]int16
	hidden [maxWidth]float32

	// The planes that the lookup's indices stand for, while siblings are valued, and the sum of their placements.
	held    [maxPlaneBytes]uint64
	heldSum [maxWidth]int16
}

func newPatternNet(t *Tuples, l *layout) (*patternNet, error) {
	if err := t.check(l); err != nil {
		return nil, err
	}
	n := &patternNet{locator: newLocator(t, l), Vectors: t.Vectors, output: t.Output, reads: t.placements() + len(l.rows)}
	for f, row := range l.rows {
		first := uint32(n.entries + f*featureEntries)
		n.binnings = append(n.binnings, kernel.Binning{Feature: uint32(row), PerUnit: entriesPerScale / l.Features[f].Scale, First: first})
	}
	const shiftCost = 3 // reads: it makes two, and finds their rows one at a time
	digits := 0
	for _, table := range t.Tables {
		digits += len(table.Placements) * len(table.Placements[0])
	}
	n.bitCost = shiftCost * float32(digits) / float32(max(l.cells*n.placements, 1))
	return n, nil
}

// readFeatures writes the entry of each feature after those of the placements.
func (n *patternNet) readFeatures(rows []uint32, features []float32, stride, i int) {
	if len(n.binnings) > 0 {
		kernel.Bin(rows[n.placements:], features[i:], stride, n.binnings)
	}
}

func (n *patternNet) head(p *patternPass, phase int) float32 {
	return kernel.Head(p.hidden[:], p.sum[:n.Width], n.ofPhase(n.Biases, phase), n.ofPhase(n.Weights, phase))
}

func (n *patternNet) Display(value float32) float64 { return float64(n.output.Apply(value) * n.Scale) }

func (n *patternNet) Evaluate(b *games.Batch, values []float32) {
	planes, features, stride, p := b.Planes(), n.featuresOf(b), b.Stride(), kernel.Borrow[patternPass](b.Scratch)
	if n.areAlike(b) {
		n.evaluateSiblings(p, b, values)
		return
	}
	for i := range b.Len() {
		phase := n.locate(&p.lookup, planes, stride, i)
		n.readFeatures(p.rows[:], features, stride, i)
		kernel.SumRows(p.sum[:n.Width], n.Entries, p.rows[:n.reads])
		values[i] = n.head(p, phase)
	}
}

// areAlike reports whether the positions of a batch differ so little that evaluateSiblings is quicker. They do
// where a move places or moves a piece on a large board, and do not in Othello.
func (n *patternNet) areAlike(b *games.Batch) bool {
	if n.placements == 0 || b.Len() < 2 {
		return false
	}
	changes := 0
	for w := range n.wordBytes {
		words := b.Planes()[w*b.Stride():][:b.Len()]
		for i, word := range words[1:] {
			changes += bits.OnesCount64(word ^ words[i])
		}
	}
	steps := b.Len() - 1 // in each of which one bit need not be taken back
	return n.bitCost*float32(changes-steps) < float32(steps)
}

// evaluateSiblings holds one set of planes, and reads only the placements in which each position differs from those.
// The held planes follow the positions, but for one bit that the next would take back. Where a move places a
// piece they so come to be the parent's, and each child costs one bit.
func (n *patternNet) evaluateSiblings(p *patternPass, b *games.Batch, values []float32) {
	planes, features, stride := b.Planes(), n.featuresOf(b), b.Stride()
	held, heldSum := p.held[:len(n.wordBytes)], p.heldSum[:n.Width]
	n.locate(&p.lookup, planes, stride, 0)
	kernel.SumRows(heldSum, n.Entries, p.rows[:n.placements])
	for w := range held {
		held[w] = planes[w*stride]
	}
	for i := range b.Len() {
		var passing []kernel.Shift
		pieces, next := 0, min(i+1, b.Len()-1)
		for w := range held {
			word := planes[w*stride+i]
			pieces += bits.OnesCount64(word)
			for differing := word ^ held[w]; differing != 0; differing &= differing - 1 {
				bit := bits.TrailingZeros64(differing)
				shifts := n.shifts[64*w+bit][word>>bit&1]
				if passing == nil && (word^planes[w*stride+next])>>bit&1 != 0 {
					passing = shifts
					continue
				}
				kernel.ShiftRows(heldSum, heldSum, n.Entries, p.indices[:], shifts, nil)
				for _, shift := range shifts {
					p.indices[shift.Index] += shift.Worth
				}
				held[w] ^= 1 << bit
			}
		}
		n.readFeatures(p.rows[:], features, stride, i)
		kernel.ShiftRows(p.sum[:n.Width], heldSum, n.Entries, p.indices[:], passing, p.rows[n.placements:n.reads])
		values[i] = n.head(p, n.phaseOf[pieces])
	}
}
