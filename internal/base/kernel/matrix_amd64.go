//go:build !purego

package kernel

import "github.com/spar/spar/internal/base/simd"

// The assembly checks no bounds. Its callers pass slices that are not empty, and Terms in range.

// MatMul adds a×b to c. The rows of b and c have a width, and c has a multiple of Height of them.
func MatMul(c []float32, a Strided, b []float32, width int) {
	if simd.Enabled {
		matMulAVX2(c, a.Values, b, a.Row, a.Column, width)
	} else {
		matMulGo(c, a, b, width)
	}
}

// Gather adds a sparse vector times a matrix to dst.
func Gather(dst, matrix []float32, terms []Term) {
	if simd.Enabled {
		gatherAVX2(dst, matrix, bytesOf(terms), len(terms))
	} else {
		gatherGo(dst, matrix, terms)
	}
}

// Scatter adds the outer product of a sparse vector and src to a matrix.
func Scatter(matrix, src []float32, terms []Term) {
	if simd.Enabled {
		scatterAVX2(src, matrix, bytesOf(terms), len(terms))
	} else {
		scatterGo(matrix, src, terms)
	}
}

// Rectify zeroes each value whose gate is not positive. With values as their own gates it is ReLU.
func Rectify(values, gates []float32) {
	if simd.Enabled {
		rectifyAVX2(values, gates)
	} else {
		rectifyGo(values, gates)
	}
}

// Adam updates the moments from the gradients, and the weights from the moments. The rate includes
// the correction of their bias.
func Adam(weights, gradients, first, second []float32, rate float32) {
	if simd.Enabled {
		adamAVX2(weights, gradients, first, second, rate)
	} else {
		adamGo(weights, gradients, first, second, rate)
	}
}

// Combine writes, for each copy of a node, the weighted sum of the rows that it reads.
func Combine(sums, matrix []float32, rows []uint32, weights []float32) {
	if simd.Enabled {
		combineAVX2(sums, matrix, rows, weights)
	} else {
		combineGo(sums, matrix, rows, weights)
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
