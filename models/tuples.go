package models

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Tuples is an n-tuple network (Lucas, 2008): the sum of a weight for what stands on each of some lists
// of cells. Each of its Phases, which divide a game by the number of pieces, has weights of its own.
type Tuples struct {
	Phases int          `json:"phases"`
	Tables []TupleTable `json:"tables"`
	// Linear has, for each phase, a bias and then a weight for each feature among the inputs.
	Linear []float32  `json:"linear" strict:"nonempty"`
	Output Activation `json:"output"`
}

// TupleTable is the weights that some lists of cells share. The cells are the digits of an index, the
// first the highest: 0 if empty, then the mover's kinds of piece, then the opponent's.
type TupleTable struct {
	Placements [][]int   `json:"placements" strict:"nonempty"`
	Weights    []float32 `json:"weights" strict:"nonempty"` // phase by phase
}

// The largest n-tuple network.
const (
	maxTableSize    = 1 << 16 // in one phase
	maxPlacements   = 1024
	maxTupleWeights = 4_000_000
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
