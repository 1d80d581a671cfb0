package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func tableRows() {
	pick()
	bin()
	sumRows()
	shiftRows()
	offset()
	head()
	nudge()
}

func pick() {
	function("pickAVX2", "func(picks []uint32, planes []uint64, stride int, wordBytes []uint32) (pieces int)", "is pickGo.")
	picks, word, stride, wordBytes, pieces := base("picks"), base("planes"), argument("stride"), base("wordBytes"), cleared()
	numbers := load(table(1<<32, 3<<32|2, 5<<32|4, 7<<32|6)) // of the word's bytes, among all
	countTo(size("wordBytes"), 4, func(w GPVirtual) {
		count := GP64()
		POPCNTQ(Mem{Base: word}, count)
		ADDQ(count, pieces)
		store(or(unary(VPSLLD, U8(8), numbers), unary(VPMOVZXBD, Mem{Base: word})), Mem{Base: picks})
		VPADDD(unary(VPBROADCASTD, at(wordBytes, w)), numbers, numbers)
		LEAQ(Mem{Base: picks, Index: word32(at(wordBytes, w)), Scale: 4}, picks)
		LEAQ(Mem{Base: word, Index: stride, Scale: 8}, word)
	})
	Store(pieces, Return("pieces"))
	finish()
}

func bin() {
	const bins, binningSize = 129, 12
	function("binAVX2", "func(rows []uint32, features []float32, stride int, binnings *byte, count int)", "is binGo.")
	rows, features, stride, binning := base("rows"), base("features"), argument("stride"), argument("binnings")
	scalar := func(x float32) Register {
		r := XMM()
		VMOVSS(splatF(x), r)
		return r
	}
	middle, lowest, highest := scalar(bins/2+0.5), scalar(0), scalar(bins-1)
	countTo(argument("count"), 1, func(i GPVirtual) {
		place, x, row := word32(Mem{Base: binning}), XMM(), GP32()
		IMULQ(stride, place)
		VMOVSS(Mem{Base: features, Index: place, Scale: 4}, x)
		VMULSS(Mem{Base: binning, Disp: 4}, x, x)
		VADDSS(middle, x, x)
		VMAXSS(lowest, x, x)
		VMINSS(highest, x, x)
		VCVTTSS2SI(x, row)
		ADDL(Mem{Base: binning, Disp: 8}, row)
		MOVL(row, Mem{Base: rows, Index: i, Scale: 4})
		ADDQ(U8(binningSize), binning)
	})
	finish()
}

// size16 returns the bytes of a slice of 16-bit numbers.
func size16(slice string) Register {
	bytes := Load(Param(slice).Len(), GP64())
	ADDQ(bytes, bytes)
	return bytes
}

// byColumns keeps 64, 32 or 16 columns of a sum in registers, while body adds rows to them. Its
// function row returns those columns of the row whose number is in a register, which it changes. The sum starts
// at what from points to, or if that is nil at zero.
func byColumns(from Register, body func(held []Op, row func(place Register) Mem)) {
	sum, table, width, left := base("sum"), base("table"), size16("sum"), size16("sum")
	row := func(place Register) Mem {
		IMULQ(width, place)
		return at(table, place)
	}
	for _, registers := range []int{4, 2, 1} {
		narrower, again := newLabel(), mark()
		CMPQ(left, U32(32*registers))
		JL(narrower)
		held := make([]Op, registers)
		for r := range held {
			if from == nil {
				held[r] = zero()
			} else {
				held[r] = load(Mem{Base: from, Disp: 32 * r})
			}
		}
		body(held, row)
		for r := range held {
			store(held[r], Mem{Base: sum, Disp: 32 * r})
		}
		if from != nil {
			ADDQ(U32(32*registers), from)
		}
		ADDQ(U32(32*registers), sum)
		ADDQ(U32(32*registers), table)
		SUBQ(U32(32*registers), left)
		JMP(again)
		Label(string(narrower))
	}
	finish()
}

func sumRows() {
	function("sumRowsAVX2", "func(sum, table []int16, rows []uint32)", "is sumRowsGo.")
	byColumns(nil, func(held []Op, row func(Register) Mem) { addRows(held, row, "rows", 4, 1) })
}

// addRows adds the rows of a list, in loops that take so many at a time.
func addRows(held []Op, row func(Register) Mem, list string, strides ...int) {
	next, left := base(list), Load(Param(list).Len(), GP64())
	for _, unrolled := range strides {
		fewer, again := newLabel(), mark()
		CMPQ(left, U8(unrolled))
		JL(fewer)
		for i := range unrolled {
			m := row(word32(Mem{Base: next, Disp: 4 * i}))
			for r := range held {
				VPADDW(m.Offset(32*r), held[r], held[r])
			}
		}
		ADDQ(U8(4*unrolled), next)
		SUBQ(U8(unrolled), left)
		JMP(again)
		Label(string(fewer))
	}
}

func shiftRows() {
	const shiftSize = 12
	function("shiftRowsAVX2", "func(sum, from, table, indices []int16, shifts *byte, count int, more []uint32)", "is shiftRowsGo.")
	word16 := func(m Mem) GPVirtual {
		r := GP64()
		MOVWQZX(m, r)
		return r
	}
	byColumns(base("from"), func(held []Op, row func(Register) Mem) {
		indices, shift, left, done := base("indices"), argument("shifts"), argument("count"), newLabel()
		TESTQ(left, left)
		JZ(done)
		again := mark()
		before := word16(Mem{Base: indices, Index: word16(Mem{Base: shift, Disp: 4}), Scale: 2})
		after, last := word16(Mem{Base: shift, Disp: 8}), word16(Mem{Base: shift, Disp: 6})
		ADDW(before.As16(), after.As16())
		rowOf := func(index GPVirtual) Mem {
			CMPQ(index, last)
			CMOVQHI(last, index)
			ADDL(Mem{Base: shift}, index.As32())
			return row(index)
		}
		gone, come := rowOf(before), rowOf(after)
		for r := range held {
			VPADDW(variadic(VPSUBW).fold(load(come.Offset(32*r)), gone.Offset(32*r)), held[r], held[r])
		}
		ADDQ(U8(shiftSize), shift)
		DECQ(left)
		JNZ(again)
		Label(string(done))
		addRows(held, row, "more", 1)
	})
}

func offset() {
	function("offsetAVX2", "func(rows []uint32, indices []int16, starts, lasts []uint32)", "is offsetGo.")
	rows, indices, starts, lasts := base("rows"), base("indices"), base("starts"), base("lasts")
	countTo(size16("indices"), 16, func(i GPVirtual) {
		twice := func(base Register) Mem { return Mem{Base: base, Index: i, Scale: 2} }
		held := variadic(VPMINUD).fold(unary(VPMOVZXWD, at(indices, i)), twice(lasts))
		store(variadic(VPADDD).fold(held, twice(starts)), twice(rows))
	})
	finish()
}

func head() {
	const quantum = 1.0 / 4096
	function("headAVX2", "func(hidden []float32, sum []int16, biases, weights []float32) float32", "is headGo.")
	hidden, sum, biases, weights := base("hidden"), base("sum"), base("biases"), base("weights")
	floor := load(table(uint64(math.Float32bits(float32(math.Inf(-1)))), 0, 0, 0)) // the first lane has none
	total := zero()
	countTo(size16("sum"), 16, func(i GPVirtual) {
		twice := func(base Register) Mem { return Mem{Base: base, Index: i, Scale: 2} }
		numbers := unary(VCVTDQ2PS, unary(VPMOVSXWD, at(sum, i)))
		values := maxF(addF(mulF(numbers, splatF(quantum)), twice(biases)), floor)
		VMOVUPS(values, twice(hidden))
		VADDPS(mulF(values, twice(weights)), total, total)
		VPXOR(floor, floor, floor)
	})
	Store(sumLanes(total), ReturnIndex(0))
	finish()
}

func nudge() {
	const (
		stepSize = 8
		ahead    = 16 // steps, which take about as long as a row does to come from the last cache
	)
	function("nudgeAVX2", "func(exact []float32, table []int16, visits, slopes []float32, width int, steps *byte, count int, schedule *float32)",
		"is nudgeGo.")
	exact, table, visits, slopes := base("exact"), base("table"), base("visits"), base("slopes")
	schedule := argument("schedule")
	visitsOf := func(step Register) Mem { return Mem{Base: visits, Index: word32(Mem{Base: step}), Scale: 4} }
	width, step, last := argument("width"), argument("steps"), argument("count")
	ADDQ(width, width) // the bytes of a row of the table; those of the other two are twice as many
	IMULQ(copied(U32(stepSize)), last)
	LEAQ(at(step, last).Offset(-stepSize), last)
	lowest, highest := load(splatF(math.MinInt16)), load(splatF(math.MaxInt16))
	placeOf := func(m Mem) Register {
		place := word32(m)
		IMULQ(width, place)
		return place
	}
	twice := func(base, place Register) Mem { return Mem{Base: base, Index: place, Scale: 2} }
	again := mark()
	soon := address(Mem{Base: step, Disp: ahead * stepSize})
	CMPQ(soon, last)
	CMOVQHI(last, soon)
	coming := placeOf(Mem{Base: soon})
	PREFETCHT0(twice(exact, coming))
	PREFETCHT0(twice(exact, coming).Offset(64))
	PREFETCHT0(at(table, coming))
	PREFETCHT0(visitsOf(soon))

	place, size := placeOf(Mem{Base: step}), visit(visitsOf(step), schedule)
	row, rounded := address(twice(exact, place)), address(at(table, place))
	slope := address(twice(slopes, placeOf(Mem{Base: step, Disp: 4})))
	countTo(width, 32, func(i GPVirtual) {
		var halves [2]Op
		for h := range halves {
			moved := addF(mulF(size, twice(slope, i).Offset(32*h)), twice(row, i).Offset(32*h))
			VMOVUPS(moved, twice(row, i).Offset(32*h))
			halves[h] = unary(VCVTPS2DQ, minF(maxF(moved, lowest), highest))
		}
		const inOrder = 0xd8 // packing interleaves the quarters
		store(unary(VPERMQ, U8(inOrder), variadic(VPACKSSDW).fold(halves[0], halves[1])), at(rounded, i))
	})
	ADDQ(U8(stepSize), step)
	CMPQ(step, last)
	JLS(again)
	finish()
}

// visit counts one, and returns the schedule's size in every lane.
func visit(visits Mem, schedule Register) Op {
	perPatience, perRate, perCeiling := Mem{Base: schedule}, Mem{Base: schedule, Disp: 4}, Mem{Base: schedule, Disp: 8}
	one, count, slowing, limit := XMM(), XMM(), XMM(), XMM()
	VMOVSS(splatF(1), one)
	VADDSS(visits, one, count)
	VMOVSS(count, visits)
	VMULSS(perPatience, count, slowing)
	VADDSS(one, slowing, slowing)
	VSQRTSS(slowing, slowing, slowing)
	VMULSS(perRate, slowing, slowing)
	VMULSS(perCeiling, count, limit)
	VMAXSS(slowing, limit, slowing)
	VDIVSS(slowing, one, slowing)
	return unary(VBROADCASTSS, slowing)
}
