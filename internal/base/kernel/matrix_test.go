package kernel

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/spar/spar/internal/base/random"
)

func noise(rng *random.Stream, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(rng.Normal(1))
	}
	return values
}

func TestMatrixKernelsGiveTheSameBitsAsTheirTwins(t *testing.T) {
	rng := random.New(1)
	for range 200 {
		rows, depth, width := Height*(1+rng.IntN(4)), 1+rng.IntN(40), Width*(1+rng.IntN(9))
		a, b, vector := Strided{noise(rng, rows*depth), depth, 1}, noise(rng, depth*width), noise(rng, width)
		if rng.Happens(0.5) {
			a.Row, a.Column = 1, rows
		}
		terms := make([]Term, rng.IntN(20))
		for i := range terms {
			terms[i] = Term{uint32(rng.IntN(depth)), float32(rng.Normal(1))}
		}
		same := func(name string, n int, fast, slow func([]float32)) {
			got := noise(rng, n)
			want := slices.Clone(got)
			fast(got)
			slow(want)
			if !slices.Equal(got, want) {
				t.Fatalf("%s differs at %d×%d×%d", name, rows, depth, width)
			}
		}
		adam := func(step func(w, g, m, v []float32, rate float32)) func([]float32) {
			return func(x []float32) {
				clear(x[2*width:])
				step(x[:width], vector, x[width:2*width], x[2*width:], 0.1)
				step(x[:width], b[:width], x[width:2*width], x[2*width:], 0.1)
			}
		}
		same("MatMul", rows*width, func(c []float32) { MatMul(c, a, b, width) }, func(c []float32) { matMulGo(c, a, b, width) })
		same("Gather", width, func(x []float32) { Gather(x, b, terms) }, func(x []float32) { gatherGo(x, b, terms) })
		same("Scatter", len(b), func(x []float32) { Scatter(x, vector, terms) }, func(x []float32) { scatterGo(x, vector, terms) })
		same("Rectify", width, func(x []float32) { Rectify(x, vector) }, func(x []float32) { rectifyGo(x, vector) })
		same("Adam", 3*width, adam(Adam), adam(adamGo))
	}
}

func TestSparseKernelsGiveTheSameBitsAsTheirTwins(t *testing.T) {
	rng := random.New(1)
	for range 200 {
		height, copies, links := 1+rng.IntN(30), 1+rng.IntN(8), 1+rng.IntN(20)
		matrix, weights, deltas := noise(rng, height*Lanes), noise(rng, links), noise(rng, copies*Lanes)
		rows := make([]uint32, links*copies)
		for i := range rows {
			rows[i] = uint32(rng.IntN(height))
		}
		got, want := noise(rng, copies*Lanes), noise(rng, copies*Lanes)
		Combine(got, matrix, rows, weights)
		combineGo(want, matrix, rows, weights)
		if !slices.Equal(got, want) {
			t.Fatalf("Combine differs with %d copies of %d links", copies, links)
		}
		got, want = slices.Clone(weights), slices.Clone(weights)
		Correlate(got, matrix, rows, deltas)
		correlateGo(want, matrix, rows, deltas)
		if !slices.Equal(got, want) {
			t.Fatalf("Correlate differs with %d copies of %d links", copies, links)
		}
	}
}

// BenchmarkMatMul times the products of a shard's pass through the networks, in turn with gonum's.
func BenchmarkMatMul(b *testing.B) {
	for _, shape := range [][3]int{{128, 64, 16}, {128, 16, 64}, {64, 128, 16}, {128, 64, 32}, {128, 32, 16}} {
		m, k, n := shape[0], shape[1], shape[2]
		b.Run(fmt.Sprintf("%dx%dx%d", m, k, n), func(b *testing.B) {
			general := func(rows, columns int) blas32.General {
				return blas32.General{Rows: rows, Cols: columns, Stride: columns, Data: noise(random.New(1), rows*columns)}
			}
			x, y, z := general(m, k), general(k, n), general(m, n)
			var ours, theirs time.Duration
			for b.Loop() {
				began := time.Now()
				MatMul(z.Data, Strided{x.Data, k, 1}, y.Data, n)
				between := time.Now()
				blas32.Gemm(blas.NoTrans, blas.NoTrans, -1, x, y, 1, z)
				ours, theirs = ours+between.Sub(began), theirs+time.Since(between)
			}
			b.ReportMetric(float64(theirs)/float64(ours), "×gonum")
		})
	}
}
