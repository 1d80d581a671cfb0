package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

var (
	addBytes = variadic(VPADDB).fold
	subBytes = variadic(VPSUBB).fold
	sub32    = variadic(VPSUBD).fold
)

// sumBytes adds up the four signed bytes of each lane.
func sumBytes(bytes Op) Op {
	return variadic(VPMADDWD).fold(variadic(VPMADDUBSW).fold(load(splat32(0x01010101)), bytes), splat32(0x00010001))
}

// moveCounts returns the moves of a side whose men go in two diagonals from the first on. They are
// too few in the lanes where it also returns a jump that goes on.
func moveCounts(own, kings, opposing Op, first int) (moves, goesOn Op) {
	empty := xor(or(own, opposing), splat64(1<<64-1))
	steps, jumps, landed, crowned, onward := zero(), zero(), zero(), zero(), [2]Op{zero(), zero()}
	for n, d := range diagonals {
		movers, way, leap := own, 0, d.evenStep+d.oddStep
		if n/2 != first/2 {
			movers, way = kings, 1
		}
		open := and(diagonals[3-n].step(opposing), shift32(empty, -leap), splat32(d.leapers))
		onward[way] = or(onward[way], open)
		landed, crowned = or(landed, shift32(and(open, movers), leap)), or(crowned, shift32(and(open, kings), leap))
		jumps, steps = addBytes(jumps, countBytes(and(open, movers))), addBytes(steps, countBytes(and(d.step(movers), empty)))
	}
	return sumBytes(or(jumps, and(isNone(jumps), steps))), or(and(landed, onward[0]), and(crowned, onward[1]))
}

// shelter returns the bytewise counts of a side's safe and isolated pieces.
func shelter(pieces Op) (safe, isolated Op) {
	edges := splat32(0xf818181f)
	ad, bc := or(diagonals[0].step(pieces), diagonals[3].step(pieces)), or(diagonals[1].step(pieces), diagonals[2].step(pieces))
	return countBytes(and(pieces, or(and(ad, bc), edges))), countBytes(notAnd(or(ad, bc, edges), pieces))
}

func checkersMeasure() {
	function("measureAVX2", "func(planes *uint64, stride, n int, rows *float32) (doubtful uint64)",
		"is measure for up to 64 positions. The potential of a doubtful one is wrong: a jump goes on.")
	doubtful := cleared()
	countTo(argument("n"), 8, func(i GPVirtual) {
		src := rows{address(Mem{Base: argument("planes"), Index: i, Scale: 8}), argument("stride")}
		row := address(Mem{Base: argument("rows"), Index: i, Scale: 4})
		put := func(feature int, values Op) {
			at := GP64()
			IMUL3Q(U32(feature), src.stride, at)
			VMOVUPS(unary(VCVTDQ2PS, unary(VPERMQ, U8(0xd8), values)), Mem{Base: row, Index: at, Scale: 4})
		}
		lead := func(a, b Op) Op { return sumBytes(subBytes(countBytes(a), countBytes(b))) }
		put(2, lead(narrow(src.at(0)), narrow(src.at(2))))
		put(3, lead(narrow(src.at(1)), narrow(src.at(3))))
		own, opposing := or(narrow(src.at(0)), narrow(src.at(1))), or(narrow(src.at(2)), narrow(src.at(3)))
		put(0, sub32(load(splat32(12)), sumBytes(countBytes(opposing))))
		put(7, lead(and(own, splat32(0x000ff000)), and(opposing, splat32(0x000ff000))))
		put(8, lead(and(own, splat32(0xfff00000)), and(opposing, splat32(0x00000fff))))
		safe, isolated := shelter(own)
		opposingSafe, opposingIsolated := shelter(opposing)
		put(4, sumBytes(subBytes(opposingIsolated, isolated)))
		put(5, sumBytes(subBytes(safe, opposingSafe)))
		put(6, sub32(load(splat32(12)), sumBytes(addBytes(safe, isolated))))

		moves, goesOn := moveCounts(own, narrow(src.at(1)), opposing, 0)
		put(9, or(isNone(moves), and(isNone(opposing), splat32(1))))
		spill := AllocLocal(64)
		VMOVDQU(moves, spill)
		VMOVDQU(goesOn, spill.Offset(32))
		moves, goesOn = moveCounts(opposing, narrow(src.at(3)), own, 2)
		put(1, sub32(load(spill), moves))
		sure := GP64()
		VMOVMSKPS(unary(VPERMQ, U8(0xd8), isNone(or(goesOn, spill.Offset(32)))), sure.As32())
		XORQ(U32(0xff), sure)
		SHLXQ(i, sure, sure)
		ORQ(sure, doubtful)
	})
	BZHIQ(argument("n"), doubtful, doubtful)
	Store(doubtful, Return("doubtful"))
	finish()
}
