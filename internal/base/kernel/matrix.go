package kernel

import "math"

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

// matMulGo adds a×b to c. Each entry of c takes its products in the order of b's rows.
func matMulGo(c []float32, a Strided, b []float32, width int) {
	for i := range len(c) / width {
		row := c[i*width : (i+1)*width]
		for k := range len(b) / width {
			addScaled(row, b[k*width:], a.Values[i*a.Row+k*a.Column])
		}
	}
}

func gatherGo(dst, matrix []float32, terms []Term) {
	for _, t := range terms {
		addScaled(dst, matrix[int(t.Row)*len(dst):], t.Value)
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

func adamGo(weights, gradients, first, second []float32, rate float32) {
	for i := range weights {
		g := gradients[i] + floor
		first[i] = float32(first[i]*Beta1) + float32(g*(1-Beta1))
		second[i] = float32(second[i]*Beta2) + float32(g*g*(1-Beta2))
		weights[i] -= first[i] * rate / (float32(math.Sqrt(float64(second[i]))) + epsilon)
	}
}
