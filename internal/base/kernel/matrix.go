package kernel

import (
	"math"

	"github.com/spar/spar/internal/base/simd"
)

// Matrices lie row by row. The length of a row is a multiple of Width.
const (
	Width  = 16
	Height = 4 // the rows that MatMul makes at once
)

// Term is an entry of a sparse vector. The assembly knows its layout.
type Term struct {
	Row   uint32
	Value float32
}

// Strided is a matrix whose entry (i, k) is Values[i*Row+k*Column], so that it may be a transpose.
type Strided struct {
	Values      []float32
	Row, Column int
}

// MatMul adds a×b to c. The rows of b and c have a width, and c has a multiple of Height of them.
func MatMul(c []float32, a Strided, b []float32, width int) {
	if simd.Enabled {
		matMulAVX2(c, a.Values, b, a.Row, a.Column, width)
	} else {
		matMulGo(c, a, b, width)
	}
}

// matMulGo adds a×b to c. Each entry of c takes its products in the order of b's rows.
func matMulGo(c []float32, a Strided, b []float32, width int) {
	for i := range len(c) / width {
		row := c[i*width : (i+1)*width]
		for k := range len(b) / width {
			addScaled(row, b[k*width:], a.Values[i*a.Row+k*a.Column])
		}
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

func gatherGo(dst, matrix []float32, terms []Term) {
	for _, t := range terms {
		addScaled(dst, matrix[int(t.Row)*len(dst):], t.Value)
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

func scatterGo(matrix, src []float32, terms []Term) {
	for _, t := range terms {
		addScaled(matrix[int(t.Row)*len(src):][:len(src)], src, t.Value)
	}
}

func addScaled(dst, src []float32, scale float32) {
	for j, x := range src[:len(dst)] {
		dst[j] += float32(scale * x)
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

func rectifyGo(values, gates []float32) {
	for i, gate := range gates[:len(values)] {
		if !(gate > 0) {
			values[i] = 0
		}
	}
}

// Adam's constants (Kingma and Ba, 2015). The assembly repeats them.
const (
	Beta1   = 0.9
	Beta2   = 0.999
	epsilon = 1e-8
	// floor is added to every gradient, so that idle weights' moments never become slow denormals.
	floor = 1e-15
)

// Adam updates the moments from the gradients, and the weights from the moments. The rate includes
// the correction of their bias.
func Adam(weights, gradients, first, second []float32, rate float32) {
	if simd.Enabled {
		adamAVX2(weights, gradients, first, second, rate)
	} else {
		adamGo(weights, gradients, first, second, rate)
	}
}

func adamGo(weights, gradients, first, second []float32, rate float32) {
	for i := range weights {
		g := gradients[i] + floor
		first[i] = float32(first[i]*Beta1) + float32(g*(1-Beta1))
		second[i] = float32(second[i]*Beta2) + float32(g*g*(1-Beta2))
		weights[i] -= first[i] * rate / (float32(math.Sqrt(float64(second[i]))) + epsilon)
	}
}
