package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A row of kernel.Lanes numbers takes four registers, and 1<<7 bytes.
const (
	rowRegisters = 4
	rowShift     = 7
)

// rowAt returns the address of the row of a matrix whose number lies at m.
func rowAt(matrix Register, m Mem) Register {
	row := word32(m)
	SHLQ(U8(rowShift), row)
	ADDQ(matrix, row)
	return row
}

func zeroRow() (row [rowRegisters]Op) {
	for r := range row {
		row[r] = zero()
	}
	return row
}

func combine() {
	function("combineAVX2", "func(sums, matrix []float32, rows []uint32, weights []float32)", "is combineGo.")
	sums, matrix, firstRows := base("sums"), base("matrix"), base("rows")
	weights, weightsSize := base("weights"), size("weights")
	linkSize := size("sums") // the bytes of one link's rows: 4 for each copy
	SHRQ(U8(rowShift-2), linkSize)
	countTo(linkSize, 4, func(c GPVirtual) {
		sum, rows := zeroRow(), address(at(firstRows, c))
		countTo(weightsSize, 4, func(link GPVirtual) {
			row, weight := rowAt(matrix, Mem{Base: rows}), unary(VBROADCASTSS, at(weights, link))
			for r := range sum {
				VADDPS(mulF(weight, Mem{Base: row, Disp: 32 * r}), sum[r], sum[r])
			}
			ADDQ(linkSize, rows)
		})
		for r := range sum {
			VMOVUPS(sum[r], Mem{Base: sums, Disp: 32 * r})
		}
		ADDQ(U32(1<<rowShift), sums)
	})
	finish()
}

func correlate() {
	function("correlateAVX2", "func(gradients, matrix []float32, rows []uint32, deltas []float32)", "is correlateGo.")
	gradients, matrix, rows := base("gradients"), base("matrix"), base("rows")
	deltas, deltasSize := base("deltas"), size("deltas")
	countTo(size("gradients"), 4, func(link GPVirtual) {
		sum := zeroRow()
		countTo(deltasSize, 1<<rowShift, func(c GPVirtual) {
			row := rowAt(matrix, Mem{Base: rows})
			for r := range sum {
				VADDPS(mulF(load(Mem{Base: row, Disp: 32 * r}), at(deltas, c).Offset(32*r)), sum[r], sum[r])
			}
			ADDQ(U8(4), rows)
		})
		total := sumLanes(addF(addF(sum[0], sum[2]), addF(sum[1], sum[3])))
		VADDSS(at(gradients, link), total, total)
		VMOVSS(total, at(gradients, link))
	})
	finish()
}

// sumLanes adds the upper half of a register's numbers to the lower, until one is left.
func sumLanes(eight Op) Register {
	total, upper := XMM(), XMM()
	VEXTRACTF128(U8(1), eight, upper)
	VADDPS(upper, eight.(VecVirtual).AsX(), total)
	VMOVHLPS(total, total, upper)
	VADDPS(upper, total, total)
	VMOVSHDUP(total, upper)
	VADDSS(upper, total, total)
	return total
}
