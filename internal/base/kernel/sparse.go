package kernel

import "github.com/spar/spar/internal/base/simd"

// Lanes is the length of a row in [Combine] and [Correlate]: a place for each position of a batch.
const Lanes = 32

// Both routines work on some copies of one node, which share their weights and read different rows
// of a matrix. Rows has, for each link in turn, the row that each copy reads.

// Combine writes, for each copy of a node, the weighted sum of the rows that it reads.
func Combine(sums, matrix []float32, rows []uint32, weights []float32) {
	if simd.Enabled {
		combineAVX2(sums, matrix, rows, weights)
	} else {
		combineGo(sums, matrix, rows, weights)
	}
}

// combineGo writes each copy's weighted sum of its rows.
func combineGo(sums, matrix []float32, rows []uint32, weights []float32) {
	clear(sums)
	copies := len(sums) / Lanes
	for c := range copies {
		for link, weight := range weights {
			addScaled(sums[c*Lanes:][:Lanes], matrix[rows[link*copies+c]*Lanes:], weight)
		}
	}
}

// Correlate adds to the gradients of a node's weights, given the deltas of its copies.
func Correlate(gradients, matrix []float32, rows []uint32, deltas []float32) {
	if simd.Enabled {
		correlateAVX2(gradients, matrix, rows, deltas)
	} else {
		correlateGo(gradients, matrix, rows, deltas)
	}
}

// correlateGo adds, to each link's gradient, the sum over all copies and lanes of its row times the deltas.
func correlateGo(gradients, matrix []float32, rows []uint32, deltas []float32) {
	copies := len(deltas) / Lanes
	for link := range gradients {
		var sums [Lanes]float32
		for c := range copies {
			row, delta := matrix[rows[link*copies+c]*Lanes:][:Lanes], deltas[c*Lanes:][:Lanes]
			for lane := range sums {
				sums[lane] += float32(row[lane] * delta[lane])
			}
		}
		for half := Lanes / 2; half > 0; half /= 2 {
			for lane := range half {
				sums[lane] += sums[lane+half]
			}
		}
		gradients[link] += sums[0]
	}
}
