package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// tallySize is the size in bytes of kernel's tally.
const tallySize = 24

func counter() {
	function("countAVX512", "func(tallies *byte, count int, unit float32, planes *uint64, stride int, values *float32, n int)",
		"is Counter.Run with a position in each of 16 lanes, in two registers.")
	wide = true
	unit, stride := unary(VBROADCASTSS, Load(Param("unit"), XMM())), argument("stride")
	countTo(argument("n"), 16, func(first GPVirtual) {
		tally, planes := argument("tallies"), address(Mem{Base: argument("planes"), Index: first, Scale: 8})
		sums := [2]Op{zero(), zero()}
		repeat(argument("count"), func() {
			row := copied(Mem{Base: tally})
			IMULQ(stride, row)
			mask, weights := unary(VPBROADCASTQ, Mem{Base: tally, Disp: 8}), unary(VPBROADCASTQ, Mem{Base: tally, Disp: 16})
			for half, sum := range sums {
				words := loadInHalves(Mem{Base: planes, Index: row, Scale: 8, Disp: 64 * half})
				VPDPBUSD(weights, unary(VPOPCNTB, and(words, mask)), sum)
			}
			ADDQ(U8(tallySize), tally)
		})
		total := unary(VPADDD, split(sums[0], sums[1], 0), split(sums[0], sums[1], 1))
		VMOVUPS(mulF(unary(VCVTDQ2PS, total), unit), Mem{Base: argument("values"), Index: first, Scale: 4})
	})
	wide = false
	finish()
}

// loadInHalves is for memory that AVX2 may just have written. A load that spans two recent stores waits for both.
func loadInHalves(m Mem) Op {
	words := ZMM()
	VMOVDQU64(m, words.AsY())
	VINSERTI64X4(U8(1), m.Offset(32), words, words)
	return words
}
