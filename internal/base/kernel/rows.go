package kernel

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/spar/spar/internal/base/simd"
)

// These routines work on tables whose rows are 16-bit numbers, a multiple of Width of them.
// Sums wrap round, so their order does not matter.

// Quantum is what 1 in a table stands for. It leaves a sum the range ±8.
const Quantum = 1.0 / 4096

// Step moves a row of a table along one of some slopes. The assembly knows its layout.
type Step struct{ Row, Slope uint32 }

// Schedule gives the size of a row's step from its visits. The assembly knows its layout.
type Schedule struct {
	PerPatience float32 // 1 over the visits that halve the square of the size
	PerRate     float32 // 1 over the size at first
	PerCeiling  float32 // 1 over the most that the size times the visits may be
}

func (s Schedule) size(visits float32) float32 {
	slowing := float32(math.Sqrt(float64(1+float32(visits*s.PerPatience)))) * s.PerRate
	return 1 / max(slowing, visits*s.PerCeiling)
}

// Shift adds Worth to one of some indices, which then chooses another row: the one that lies that far
// past Start, and at most Last. The assembly knows its layout.
type Shift struct {
	Start       uint32
	Index, Last uint16
	Worth       int16
}

func (s Shift) row(index int16) int { return int(s.Start) + int(min(uint16(index), s.Last)) }

// Binning leads from a feature's value to one of Bins rows of a table. The assembly knows its layout.
type Binning struct {
	Feature uint32
	PerUnit float32 // the rows for each 1 of the value
	First   uint32
}

// Bins is how many rows a [Binning] has. The middle one is for 0.
const Bins = 129

// Borrow returns some scratch numbers as a T, which must hold no pointers. It is not zeroed.
func Borrow[T any](scratch func(n int) []float32) *T {
	var none *T
	return (*T)(unsafe.Pointer(&scratch(int(unsafe.Sizeof(*none)+3) / 4)[0]))
}

// Pick turns the first few bytes of each word of a position into rows, of which each byte has 256. It may write
// 7 more. It returns the bits that are set.
func Pick(picks []uint32, planes []uint64, stride int, wordBytes []uint32) (pieces int) {
	if simd.Enabled {
		return pickAVX2(picks, planes, stride, wordBytes)
	}
	return pickGo(picks, planes, stride, wordBytes)
}

func pickGo(picks []uint32, planes []uint64, stride int, wordBytes []uint32) (pieces int) {
	next := uint32(0)
	for w, bytes := range wordBytes {
		word := planes[w*stride]
		pieces += bits.OnesCount64(word)
		for b := range bytes {
			picks[next] = next<<8 | uint32(uint8(word>>(8*b)))
			next++
		}
	}
	return pieces
}

// Bin writes the row that each of some features chooses, of which there is at least one.
func Bin(rows []uint32, features []float32, stride int, binnings []Binning) {
	if simd.Enabled {
		binAVX2(rows, features, stride, bytesOf(binnings), len(binnings))
	} else {
		binGo(rows, features, stride, binnings)
	}
}

func binGo(rows []uint32, features []float32, stride int, binnings []Binning) {
	const middle = Bins/2 + 0.5 // the half rounds to the nearest
	for i, b := range binnings {
		rows[i] = b.First
		if bin := float32(features[int(b.Feature)*stride]*b.PerUnit) + middle; bin > 0 {
			rows[i] += uint32(min(bin, Bins-1))
		}
	}
}

// SumRows writes the sum of some rows of a table, of which there is at least one.
func SumRows(sum, table []int16, rows []uint32) {
	if simd.Enabled {
		sumRowsAVX2(sum, table, rows)
	} else {
		sumRowsGo(sum, table, rows)
	}
}

func sumRowsGo(sum, table []int16, rows []uint32) {
	clear(sum)
	addRows(sum, table, rows)
}

func addRows(sum, table []int16, rows []uint32) {
	for _, row := range rows {
		for lane, x := range table[int(row)*len(sum):][:len(sum)] {
			sum[lane] += x
		}
	}
}

// ShiftRows writes what the sum from would be after some shifts, each of another index, and with some more rows.
// It leaves the indices as they are.
func ShiftRows(sum, from, table, indices []int16, shifts []Shift, more []uint32) {
	if simd.Enabled {
		shiftRowsAVX2(sum, from, table, indices, bytesOf(shifts), len(shifts), more)
	} else {
		shiftRowsGo(sum, from, table, indices, shifts, more)
	}
}

func shiftRowsGo(sum, from, table, indices []int16, shifts []Shift, more []uint32) {
	copy(sum, from)
	for _, s := range shifts {
		gone := table[s.row(indices[s.Index])*len(sum):][:len(sum)]
		for lane, x := range table[s.row(indices[s.Index]+s.Worth)*len(sum):][:len(sum)] {
			sum[lane] += x - gone[lane]
		}
	}
	addRows(sum, table, more)
}

// Offset turns unsigned indices into rows: each is held to its last, and added to its start.
func Offset(rows []uint32, indices []int16, starts, lasts []uint32) {
	if simd.Enabled {
		offsetAVX2(rows, indices, starts, lasts)
	} else {
		offsetGo(rows, indices, starts, lasts)
	}
}

func offsetGo(rows []uint32, indices []int16, starts, lasts []uint32) {
	for i, index := range indices {
		rows[i] = starts[i] + min(uint32(uint16(index)), lasts[i])
	}
}

// Head adds biases to a sum of rows, and applies ReLU to all lanes but the first. It writes that to
// hidden, and returns its weighted sum.
func Head(hidden []float32, sum []int16, biases, weights []float32) float32 {
	if simd.Enabled {
		return headAVX2(hidden, sum, biases, weights)
	}
	return headGo(hidden, sum, biases, weights)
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

// Nudge takes at least one step in the exact form of a table, and rounds the rows that moved into the table.
// Each step counts as a visit to its row.
func Nudge(exact []float32, table []int16, visits, slopes []float32, width int, steps []Step, schedule Schedule) {
	if simd.Enabled {
		nudgeAVX2(exact, table, visits, slopes, width, bytesOf(steps), len(steps), &schedule.PerPatience)
	} else {
		nudgeGo(exact, table, visits, slopes, width, steps, schedule)
	}
}

func nudgeGo(exact []float32, table []int16, visits, slopes []float32, width int, steps []Step, schedule Schedule) {
	for _, step := range steps {
		visits[step.Row]++
		size := schedule.size(visits[step.Row])
		row, rounded := exact[int(step.Row)*width:][:width], table[int(step.Row)*width:][:width]
		for lane, slope := range slopes[int(step.Slope)*width:][:width] {
			row[lane] += float32(size * slope)
			rounded[lane] = int16(math.RoundToEven(float64(min(max(row[lane], math.MinInt16), math.MaxInt16))))
		}
	}
}
