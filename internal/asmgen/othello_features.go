package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// count returns the number of bits in each lane, by looking up each half of each byte.
func count(squares Op) Op {
	const low, high = 0x0302020102010100, 0x0403030203020201
	counts, nibble := load(table(low, high, low, high)), splat64(0x0f0f0f0f0f0f0f0f)
	halves := []Op{and(squares, nibble), and(along(-4)(squares, 1), nibble)}
	sums, bytes := YMM(), unary(VPADDB, unary(VPSHUFB, halves[0], counts), unary(VPSHUFB, halves[1], counts))
	VPSADBW(zero(), bytes, sums)
	return sums
}

// featureRows starts a loop over four positions at a time, in which put stores the next feature.
func featureRows(body func(word func(w int) Op, put func(values Op))) {
	planes, stride, rows := argument("planes"), argument("stride"), argument("rows")
	countTo(argument("n"), 4, func(i GPVirtual) {
		row := address(Mem{Base: rows, Index: i, Scale: 4})
		word := func(w int) Op {
			at := GP64()
			IMUL3Q(U32(w), stride, at)
			ADDQ(i, at)
			return load(Mem{Base: planes, Index: at, Scale: 8})
		}
		body(word, func(values Op) {
			packed := unary(VPERMD, values, load(table(2<<32, 6<<32|4, 0, 0))).(VecVirtual).AsX()
			VCVTDQ2PS(packed, packed)
			VMOVUPS(packed, Mem{Base: row})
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
		for _, shift := range []shifter{along(step), along(-step)} {
			beyond = or(beyond, shift(run(mine, through, shift), 1))
		}
	}
	return notAnd(or(mine, theirs), beyond)
}

func around(squares Op) Op {
	right, left := and(squares, splat64(0x7f7f7f7f7f7f7f7f)), and(squares, splat64(0xfefefefefefefefe))
	row := or(squares, along(1)(right, 1), along(-1)(left, 1))
	return or(row, along(8)(row, 1), along(-8)(row, 1))
}

func measure() {
	function("measureAVX2", "func(planes *uint64, stride, n int, rows *float32)", "is measure for n positions.")
	corners := splat64(0x8100000000000081)
	anchored := func(discs Op) Op {
		from := and(discs, corners)
		rows, columns := and(discs, splat64(0x7e0000000000007e)), and(discs, splat64(0x0081818181818100))
		return or(run(from, rows, along(1)), run(from, rows, along(-1)), run(from, columns, along(8)), run(from, columns, along(-8)))
	}
	featureRows(func(word func(int) Op, put func(Op)) {
		mine, theirs := word(0), word(1)
		lead := func(squares Op) { put(sub64(count(and(mine, squares)), count(and(theirs, squares)))) }
		myMoves, theirMoves := mobility(mine, theirs), mobility(theirs, mine)
		put(count(myMoves))
		put(count(theirMoves))
		put(count(and(myMoves, corners)))
		put(count(and(theirMoves, corners)))
		empty := xor(or(mine, theirs), splat64(1<<64-1))
		put(sub64(count(mine), count(theirs)))
		lead(around(empty))
		lead(corners)
		risky := around(and(empty, corners))
		lead(and(risky, splat64(0x0042000000004200)))
		lead(and(risky, splat64(0x4281000000008142)))
		lead(or(anchored(mine), anchored(theirs)))
		empties := count(empty)
		put(empties)
		put(and(empties, splat64(1)))
	})
}
