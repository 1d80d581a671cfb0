package models

import (
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
)

// Changes are how a pattern network differs from an earlier one. A round of training moves only the entries
// that it has read, and those by little, so they are far smaller than the network.
type Changes struct {
	Biases, Weights []float32
	// Entries has varints. For each vector that differs, the first counts the equal vectors before it, and the rest are
	// the differences in its lanes.
	Entries []byte
}

// HasShapeOf reports whether two models are pattern networks that differ in nothing but their weights.
func (m *Model) HasShapeOf(other *Model) bool {
	return m.IsPatternNetwork() && other.IsPatternNetwork() && m.SameShape(other) &&
		reflect.DeepEqual(m.withVectors(nil, nil, nil), other.withVectors(nil, nil, nil))
}

func (m *Model) withVectors(biases, weights []float32, entries []int16) *Model {
	model, tuples, vectors := *m, *m.Tuples, *m.Tuples.Vectors
	vectors.Biases, vectors.Weights, vectors.Entries = biases, weights, entries
	tuples.Vectors = &vectors
	model.Tuples = &tuples
	return &model
}

// ChangesSince returns what turns an earlier pattern network into this one, which must have its shape.
func (m *Model) ChangesSince(earlier *Model) Changes {
	v, old := m.vectors(), earlier.vectors().Entries
	changes, equal := Changes{Biases: v.Biases, Weights: v.Weights}, uint64(0)
	for first := 0; first < len(old); first += v.Width {
		now, before := v.Entries[first:][:v.Width], old[first:][:v.Width]
		if slices.Equal(now, before) {
			equal++
			continue
		}
		changes.Entries = binary.AppendUvarint(changes.Entries, equal)
		equal = 0
		for lane := range now {
			changes.Entries = binary.AppendVarint(changes.Entries, int64(now[lane]-before[lane]))
		}
	}
	return changes
}

var errChanges = errors.New("the changes are damaged, or of another network")

// With returns a pattern network as it is after some changes. Whether it is sound is for [Model.Compile] to say.
func (m *Model) With(changes Changes) (*Model, error) {
	v := m.vectors()
	if v == nil {
		return nil, errChanges
	}
	entries := slices.Clone(v.Entries)
	for data, rest := changes.Entries, entries; len(data) > 0; rest = rest[v.Width:] {
		equal, size := binary.Uvarint(data)
		if size <= 0 || equal >= uint64(len(rest)/v.Width) {
			return nil, errChanges
		}
		data, rest = data[size:], rest[int(equal)*v.Width:]
		for lane := range v.Width {
			difference, size := binary.Varint(data)
			if size <= 0 {
				return nil, errChanges
			}
			rest[lane] += int16(difference)
			data = data[size:]
		}
	}
	return m.withVectors(changes.Biases, changes.Weights, entries), nil
}
