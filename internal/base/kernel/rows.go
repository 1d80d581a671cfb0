package kernel

import (
	"math"
	"unsafe"
)

// These routines work on tables whose rows are 16-bit numbers, a multiple of Width of them.
// Sums wrap round, so their order does not matter.

// Span is how many rows [ExchangeRows] compares at once. Its lists are padded to a multiple of it.
const Span = 32

// Quantum is what 1 in a table stands for. It leaves a sum the range ±8.
const Quantum = 1.0 / 4096

// Step moves a row of a table by Size times one of some slopes. The assembly knows its layout.
type Step struct {
	Row, Slope uint32
	Size       float32
}

// Borrow returns some scratch numbers as a T, which must hold no pointers. It is not zeroed.
func Borrow[T any](scratch func(n int) []float32) *T {
	var none *T
	return (*T)(unsafe.Pointer(&scratch(int(unsafe.Sizeof(*none)+3) / 4)[0]))
}

func sumRowsGo(sum, table []int16, rows []uint32) {
	clear(sum)
	for _, row := range rows {
		for lane, x := range table[int(row)*len(sum):][:len(sum)] {
			sum[lane] += x
		}
	}
}

func exchangeRowsGo(sum, table []int16, before, after []uint32) {
	for i, row := range after {
		if row == before[i] {
			continue
		}
		gone := table[int(before[i])*len(sum):][:len(sum)]
		for lane, x := range table[int(row)*len(sum):][:len(sum)] {
			sum[lane] += x - gone[lane]
		}
	}
}

func offsetGo(rows []uint32, indices []int16, starts, lasts []uint32) {
	for i, index := range indices {
		rows[i] = starts[i] + min(uint32(uint16(index)), lasts[i])
	}
}

func headGo(hidden []float32, sum []int16, biases, weights []float32) float32 {
	var sums [8]float32
	for lane, x := range sum {
		value := float32(float32(x)*Quantum) + biases[lane]
		if lane > 0 && !(value > 0) {
			value = 0
		}
		hidden[lane] = value
		sums[lane%8] += float32(value * weights[lane])
	}
	for half := 4; half > 0; half /= 2 {
		for lane := range half {
			sums[lane] += sums[lane+half]
		}
	}
	return sums[0]
}

func nudgeGo(exact []float32, table []int16, slopes []float32, width int, steps []Step) {
	for _, step := range steps {
		row, rounded := exact[int(step.Row)*width:][:width], table[int(step.Row)*width:][:width]
		for lane, slope := range slopes[int(step.Slope)*width:][:width] {
			row[lane] += float32(step.Size * slope)
			rounded[lane] = int16(math.RoundToEven(float64(min(max(row[lane], math.MinInt16), math.MaxInt16))))
		}
	}
}
