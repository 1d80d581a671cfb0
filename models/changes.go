package models

import (
	"encoding/binary"
	"errors"
	"reflect"
	"slices"

	"github.com/spar/spar/internal/base/hugepage"
)

// Changes are how a pattern network differs from an earlier one. A round of training moves only the entries
// that it has read, and those by little, so they are far smaller than the network.
type Changes struct {
	Rest *Model // all of the network but its entries
	Size int    // the numbers in those
	// Entries has varints. For each vector that differs, the first counts the equal vectors before it, and the rest are
	// the differences in its lanes.
	Entries []byte
}

// HasShapeOf reports whether two models are pattern networks with the same tables.
func (m *Model) HasShapeOf(other *Model) bool {
	return m.IsPatternNetwork() && other.IsPatternNetwork() && m.SameShape(other) && reflect.DeepEqual(m.Tuples.Tables, other.Tuples.Tables)
}

func (m *Model) withEntries(entries []int16) *Model {
	model, tuples, vectors := *m, *m.Tuples, *m.Tuples.Vectors
	vectors.Entries = entries
	tuples.Vectors = &vectors
	model.Tuples = &tuples
	return &model
}

// ChangesSince returns what turns an earlier pattern network of the same shape into this one. Nil stands for one of zeros.
func (m *Model) ChangesSince(earlier *Model) Changes {
	v := m.vectors()
	changes := Changes{Rest: m.withEntries(nil), Size: len(v.Entries), Entries: make([]byte, 0, len(v.Entries)/2)}
	before, equal := make([]int16, v.Width), uint64(0)
	for first := 0; first < len(v.Entries); first += v.Width {
		now := v.Entries[first:][:v.Width]
		if earlier != nil {
			before = earlier.Tuples.Vectors.Entries[first:][:v.Width]
		}
		if slices.Equal(now, before) {
			equal++
			continue
		}
		data := binary.AppendUvarint(changes.Entries, equal)
		for lane := range now {
			data = binary.AppendVarint(data, int64(now[lane]-before[lane]))
		}
		changes.Entries, equal = data, 0
	}
	return changes
}

var errChanges = errors.New("the changes are damaged, or of another network")

// Apply returns the later network. It takes over the entries of the earlier one, which must not be used again.
// Whether the result is sound is for [Model.Compile] to say.
func (c Changes) Apply(earlier *Model) (*Model, error) {
	if c.Rest == nil || !c.Rest.IsPatternNetwork() || checkWidth(c.Rest.vectors().Width) != nil || c.Size < 0 || c.Size > maxVectorWeights {
		return nil, errChanges
	}
	var entries []int16
	if earlier == nil {
		entries = hugepage.Make[int16](c.Size)
	} else {
		entries = earlier.vectors().Entries
	}
	width := c.Rest.vectors().Width
	for data, rest := c.Entries, entries; len(data) > 0; rest = rest[width:] {
		equal, size := binary.Uvarint(data)
		if size <= 0 || equal >= uint64(len(rest)/width) {
			return nil, errChanges
		}
		rest = rest[int(equal)*width:]
		if data = addVarints(rest[:width], data[size:]); data == nil {
			return nil, errChanges
		}
	}
	return c.Rest.withEntries(entries), nil
}

// addVarints adds a difference to each lane, and returns the data that follow, or nil if there are too few.
func addVarints(lanes []int16, data []byte) []byte {
	at := 0
	for lane := range lanes {
		if at < len(data) && data[at] < 0x80 { // nearly all take one byte, whose lowest bit is the sign
			lanes[lane] += int16(data[at]>>1) ^ -int16(data[at]&1)
			at++
			continue
		}
		difference, size := binary.Varint(data[at:])
		if size <= 0 {
			return nil
		}
		lanes[lane] += int16(difference)
		at += size
	}
	return data[at:]
}
