package models

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/search"
)

// Tuples look up what stands on each of some lists of cells, and add up the entries that they find.
// Their Phases divide a game by the number of pieces.
//
// Without Vectors they are an n-tuple network (Lucas, 2008), in which an entry is a weight for each
// phase. With them they are a pattern network, and have no Linear and no Weights in their tables.
type Tuples struct {
	Phases int          `json:"phases"`
	Tables []TupleTable `json:"tables,omitempty"`
	// Linear has, for each phase, a bias and then a weight for each feature among the inputs.
	Linear  []float32  `json:"linear,omitempty"`
	Output  Activation `json:"output"`
	Vectors *Vectors   `json:"vectors,omitempty"`
}

// TupleTable is the entries that some lists of cells share. The cells are the digits of an index, the
// first the highest: 0 if empty, then the mover's kinds of piece, then the opponent's, then the neutral ones.
type TupleTable struct {
	Placements [][]int   `json:"placements" strict:"nonempty"`
	Weights    []float32 `json:"weights,omitempty"` // phase by phase
}

// The largest tuples.
const (
	maxTableSize    = 1 << 16 // entries
	maxPlacements   = 1024
	maxPlaneBytes   = 2048
	maxTupleWeights = 4_000_000
)

var errLargeTuples = fmt.Errorf("its tuples are past the limit of %d placements, %d entries for each, and %d weights in all, or %d with vectors",
	maxPlacements, maxTableSize, maxTupleWeights, maxVectorWeights)

// tableSize returns the entries for some cells, or more than the limit.
func tableSize(states, cells int) int {
	size := 1
	for ; cells > 0 && size <= maxTableSize; cells-- {
		size *= states
	}
	return size
}

func (l *layout) tableSize(table TupleTable) int {
	return tableSize(l.states(), len(table.Placements[0]))
}

func (t *Tuples) placements() (count int) {
	for _, table := range t.Tables {
		count += len(table.Placements)
	}
	return count
}

func (t *Tuples) size() (size int) {
	for _, row := range t.rows() {
		size += len(row)
	}
	if t.Vectors != nil {
		size += len(t.Vectors.Entries)
	}
	return size
}

func (t *Tuples) rows() [][]float32 {
	if t.Vectors != nil {
		return [][]float32{t.Vectors.Biases, t.Vectors.Weights}
	}
	rows := [][]float32{t.Linear}
	for _, table := range t.Tables {
		rows = append(rows, table.Weights)
	}
	return rows
}

func (t *Tuples) clone() *Tuples {
	c := *t
	c.Tables, c.Linear = slices.Clone(t.Tables), slices.Clone(t.Linear)
	for i := range c.Tables {
		c.Tables[i].Weights = slices.Clone(c.Tables[i].Weights)
	}
	if t.Vectors != nil {
		c.Vectors = t.Vectors.clone()
	}
	return &c
}

func (t *Tuples) compile(l *layout) (search.Evaluator, error) {
	if t.Vectors != nil {
		return newPatternNet(t, l)
	}
	return newTupleNet(t, l)
}

func (t *Tuples) check(l *layout) error {
	switch {
	case l.Board == NoBoard && t.Vectors != nil && len(t.Tables) == 0 && t.Phases == 1: // the features alone have tables
	case l.Board != Planes || l.cells == 0:
		return errors.New("its tuples need the board as planes")
	case l.game.Planes()*((l.cells+7)/8) > maxPlaneBytes:
		return fmt.Errorf("the planes of %s are past the limit for tuples, of %d bytes", l.game.Name(), maxPlaneBytes)
	case t.Phases < 1 || t.Phases > l.cells+1:
		return fmt.Errorf("its %d phases do not fit the board", t.Phases)
	case t.placements() > maxPlacements:
		return errLargeTuples
	}
	for i, table := range t.Tables {
		if err := table.check(l); err != nil {
			return fmt.Errorf("its table %d: %w", i+1, err)
		}
	}
	for _, row := range t.rows() {
		if err := checkWeights(row...); err != nil {
			return err
		}
	}
	checkEntries := t.checkScalars
	if t.Vectors != nil {
		checkEntries = t.checkVectors
	}
	return cmp.Or(checkEntries(l), t.Output.check(), t.Output.checkRises())
}

func (table TupleTable) check(l *layout) error {
	if len(table.Placements) == 0 {
		return errors.New("it has no placements")
	}
	for _, cells := range table.Placements {
		if len(cells) == 0 || len(cells) != len(table.Placements[0]) || slices.Min(cells) < 0 || slices.Max(cells) >= l.cells {
			return fmt.Errorf("the cells %.200s do not fit the board, or the other placements", fmt.Sprint(cells))
		}
	}
	if l.tableSize(table) > maxTableSize {
		return errLargeTuples
	}
	return nil
}

func (t *Tuples) checkScalars(l *layout) error {
	if want := t.Phases * (1 + len(l.rows)); len(t.Linear) != want {
		return fmt.Errorf("it has %d linear weights, and its %d phases need %d", len(t.Linear), t.Phases, want)
	}
	for i, table := range t.Tables {
		if want := t.Phases * l.tableSize(table); len(table.Weights) != want {
			return fmt.Errorf("its table %d has %d weights, and its cells need %d", i+1, len(table.Weights), want)
		}
	}
	if t.size() > maxTupleWeights {
		return errLargeTuples
	}
	return nil
}
