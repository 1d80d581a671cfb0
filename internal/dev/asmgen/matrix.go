package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func matrix() {
	matMul()
	sparse("gatherAVX2", "gatherGo", func(vector, row, scale Op) { VADDPS(mulF(scale, row), vector, vector) }, true)
	sparse("scatterAVX2", "scatterGo", func(vector, row, scale Op) { VMOVUPS(addF(mulF(scale, vector), row), row) }, false)
	rectify()
	adam()
	combine()
	correlate()
}

func base(slice string) Register { return Load(Param(slice).Base(), GP64()) }

// inBytes turns a count of float32s into one of bytes.
func inBytes(count Register) Register {
	SHLQ(U8(2), count)
	return count
}

func size(slice string) Register { return inBytes(Load(Param(slice).Len(), GP64())) }

func at(base, index Register) Mem {
	return Mem{Base: base, Index: index, Scale: 1}
}

// matMul keeps a tile of 4 rows and 16 columns of c in eight registers, while it runs down b.
func matMul() {
	function("matMulAVX2", "func(c, a, b []float32, aRow, aColumn, width int)", "is matMulGo.")
	c, a, cEnd, bEnd := base("c"), base("a"), size("c"), size("b")
	ADDQ(c, cEnd)
	ADDQ(base("b"), bEnd)
	aRow, aColumn, width := inBytes(argument("aRow")), inBytes(argument("aColumn")), inBytes(argument("width"))
	thirdRow := address(Mem{Base: aRow, Index: aRow, Scale: 2})
	nextRows := mark()
	countTo(width, 64, func(column GPVirtual) {
		var tile [4][2]Op
		eachOfTile := func(do func(sum *Op, m Mem)) {
			row := address(at(c, column))
			for i := range tile {
				do(&tile[i][0], Mem{Base: row})
				do(&tile[i][1], Mem{Base: row, Disp: 32})
				ADDQ(width, row)
			}
		}
		eachOfTile(func(sum *Op, m Mem) { *sum = load(m) })
		entry, b := copied(a), base("b")
		ADDQ(column, b)
		nextK := mark()
		left, right := load(Mem{Base: b}), load(Mem{Base: b, Disp: 32})
		for i, m := range []Mem{{Base: entry}, at(entry, aRow), {Base: entry, Index: aRow, Scale: 2}, at(entry, thirdRow)} {
			scale := unary(VBROADCASTSS, m)
			VADDPS(mulF(scale, left), tile[i][0], tile[i][0])
			VADDPS(mulF(scale, right), tile[i][1], tile[i][1])
		}
		ADDQ(aColumn, entry)
		ADDQ(width, b)
		CMPQ(b, bEnd)
		JB(nextK)
		eachOfTile(func(sum *Op, m Mem) { VMOVUPS(*sum, m) })
	})
	LEAQ(Mem{Base: a, Index: aRow, Scale: 4}, a)
	LEAQ(Mem{Base: c, Index: width, Scale: 4}, c)
	CMPQ(c, cEnd)
	JB(nextRows)
	finish()
}

// sparse keeps 64, 32 or 16 columns of a vector in registers, while it runs through the terms.
func sparse(name, twin string, each func(vector, row, scale Op), changesVector bool) {
	function(name, "func(vector, matrix []float32, terms *byte, count int)", "is "+twin+".")
	vector, matrix, width, left := base("vector"), base("matrix"), size("vector"), size("vector")
	for _, registers := range []int{8, 4, 2} {
		narrower, again := newLabel(), mark()
		CMPQ(left, U32(32*registers))
		JL(narrower)
		held := make([]Op, registers)
		for r := range held {
			held[r] = load(Mem{Base: vector, Disp: 32 * r})
		}
		term := argument("terms")
		repeat(argument("count"), func() {
			row, scale := word32(Mem{Base: term}), unary(VBROADCASTSS, Mem{Base: term, Disp: 4})
			IMULQ(width, row)
			ADDQ(matrix, row)
			for r := range held {
				each(held[r], Mem{Base: row, Disp: 32 * r}, scale)
			}
			ADDQ(U8(8), term)
		})
		for r := 0; changesVector && r < registers; r++ {
			VMOVUPS(held[r], Mem{Base: vector, Disp: 32 * r})
		}
		ADDQ(U32(32*registers), vector)
		ADDQ(U32(32*registers), matrix)
		SUBQ(U32(32*registers), left)
		JMP(again)
		Label(string(narrower))
	}
	finish()
}

func rectify() {
	function("rectifyAVX2", "func(values, gates []float32)", "is rectifyGo.")
	values, gates, none := base("values"), base("gates"), zero()
	countTo(size("values"), 32, func(i GPVirtual) {
		const lessThan = 1
		open := unary(VCMPPS, U8(lessThan), at(gates, i), none)
		VMOVUPS(and(open, at(values, i)), at(values, i))
	})
	finish()
}

func adam() {
	const beta1, beta2, epsilon, floor = 0.9, 0.999, 1e-8, 1e-15
	function("adamAVX2", "func(weights, gradients, first, second []float32, rate float32)", "is adamGo.")
	weights, gradients, first, second := base("weights"), base("gradients"), base("first"), base("second")
	rate := unary(VBROADCASTSS, Load(Param("rate"), XMM()))
	countTo(size("weights"), 32, func(i GPVirtual) {
		g := addF(load(at(gradients, i)), splatF(floor))
		m := addF(mulF(load(at(first, i)), splatF(beta1)), mulF(g, splatF(1-beta1)))
		v := addF(mulF(load(at(second, i)), splatF(beta2)), mulF(g, g, splatF(1-beta2)))
		VMOVUPS(m, at(first, i))
		VMOVUPS(v, at(second, i))
		step := divF(mulF(m, rate), addF(unary(VSQRTPS, v), splatF(epsilon)))
		VMOVUPS(variadic(VSUBPS).fold(load(at(weights, i)), step), at(weights, i))
	})
	finish()
}
