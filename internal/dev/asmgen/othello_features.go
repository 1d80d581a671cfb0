package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// countBytes returns the number of bits in each byte, by looking up each of its halves.
func countBytes(squares Op) Op {
	counts, nibble := load(tiled(0x0302020102010100, 0x0403030203020201)), splat64(0x0f0f0f0f0f0f0f0f)
	return unary(VPADDB, unary(VPSHUFB, and(squares, nibble), counts), unary(VPSHUFB, and(along(-4)(squares, 1), nibble), counts))
}

// countBits returns the number of bits in each lane.
func countBits(squares Op) Op {
	sums := vector()
	VPSADBW(zero(), countBytes(squares), sums)
	return sums
}

// floats turns each 64-bit lane into a float32.
func floats(values Op) Op {
	if wide {
		packed := YMM()
		VCVTQQ2PS(values, packed)
		return packed
	}
	packed := unary(VPERMD, values, load(table(2<<32, 6<<32|4, 0, 0))).(VecVirtual).AsX()
	VCVTDQ2PS(packed, packed)
	return packed
}

// featureRows starts a loop over a register of positions at a time, in which put stores the next feature.
func featureRows(body func(word func(w int) Op, put func(values Op))) {
	planes, stride, rows := argument("planes"), argument("stride"), argument("rows")
	countTo(argument("n"), int(vector().Size())/8, func(i GPVirtual) {
		row := address(Mem{Base: rows, Index: i, Scale: 4})
		word := func(w int) Op {
			at := GP64()
			IMUL3Q(U32(w), stride, at)
			ADDQ(i, at)
			return load(Mem{Base: planes, Index: at, Scale: 8})
		}
		body(word, func(values Op) {
			VMOVUPS(floats(values), Mem{Base: row})
			LEAQ(Mem{Base: row, Index: stride, Scale: 4}, row)
		})
	})
	finish()
}

func mobility(mine, theirs Op) Op {
	beyond := zero()
	for _, step := range steps {
		through := theirs
		if step != 8 {
			through = and(theirs, splat64(inner))
		}
		up, down := along(step), along(-step)
		pairs := and(through, up(through, 1))
		beyond = or(beyond, up(runBy(mine, through, pairs, up), 1), down(runBy(mine, through, down(pairs, 1), down), 1))
	}
	return notAnd(or(mine, theirs), beyond)
}

func around(squares Op) Op {
	right, left := and(squares, splat64(0x7f7f7f7f7f7f7f7f)), and(squares, splat64(0xfefefefefefefefe))
	row := or(squares, along(1)(right, 1), along(-1)(left, 1))
	return or(row, along(8)(row, 1), along(-8)(row, 1))
}

func measure(name string) {
	function(name, "func(planes *uint64, stride, n int, rows *float32)", "is measure for n positions.")
	corners := splat64(0x8100000000000081)
	anchored := func(discs Op) Op {
		from := and(discs, corners)
		rows, columns := and(discs, splat64(0x7e0000000000007e)), and(discs, splat64(0x0081818181818100))
		return or(run(from, rows, along(1)), run(from, rows, along(-1)), run(from, columns, along(8)), run(from, columns, along(-8)))
	}
	featureRows(func(word func(int) Op, put func(Op)) {
		mine, theirs := word(0), word(1)
		lead := func(squares Op) { put(sub64(countBits(and(mine, squares)), countBits(and(theirs, squares)))) }
		myMoves, theirMoves := mobility(mine, theirs), mobility(theirs, mine)
		put(countBits(myMoves))
		put(countBits(theirMoves))
		put(countBits(and(myMoves, corners)))
		put(countBits(and(theirMoves, corners)))
		empty := xor(or(mine, theirs), splat64(1<<64-1))
		put(sub64(countBits(mine), countBits(theirs)))
		lead(around(empty))
		lead(corners)
		risky := around(and(empty, corners))
		lead(and(risky, splat64(0x0042000000004200)))
		lead(and(risky, splat64(0x4281000000008142)))
		lead(or(anchored(mine), anchored(theirs)))
		empties := countBits(empty)
		put(empties)
		put(and(empties, splat64(1)))
	})
}
