package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Checkers has a position in each of eight 32-bit lanes. Package games/checkers explains the board.

func shift32(squares Op, by int) Op {
	if by > 0 {
		return unary(VPSLLD, U8(by), squares)
	}
	return unary(VPSRLD, U8(-by), squares)
}

// diagonal is one of the four directions. Direction 3-d is the opposite of d.
type diagonal struct {
	even, odd         uint32 // the squares of each kind of row that have a neighbour that way
	evenStep, oddStep int
	leapers           uint32 // the squares that have a second neighbour
}

var diagonals = [4]diagonal{
	{0x0f0f0f0f, 0xe0e0e0e0, 4, 3, 0xeeeeeeee},
	{0x07070707, 0xf0f0f0f0, 5, 4, 0x77777777},
	{0x0f0f0f0f, 0xe0e0e0e0, -4, -5, 0xeeeeeeee},
	{0x07070707, 0xf0f0f0f0, -3, -4, 0x77777777},
}

func (d diagonal) step(squares Op) Op {
	return or(shift32(and(squares, splat32(d.even)), d.evenStep), shift32(and(squares, splat32(d.odd)), d.oddStep))
}

func isNone(x Op) Op { return variadic(VPCMPEQD).fold(x, zero()) }

func lowestBit(x Op) Op { return and(x, variadic(VPSUBD).fold(zero(), x)) }

// bitNumber reads the number of a lone bit from the exponent that it has as a float.
func bitNumber(bit Op) Op {
	return and(variadic(VPADDD).fold(shift32(unary(VCVTDQ2PS, bit), -23), splat32(1)), splat32(31))
}

// reversed turns each lane's bits round: its bytes, and then the halves of each byte by a table.
func reversed(x Op) Op {
	shuffle := variadic(VPSHUFB).fold
	const bytesLow, bytesHigh, halvesLow, halvesHigh = 0x0405060700010203, 0x0c0d0e0f08090a0b, 0x0e060a020c040800, 0x0f070b030d050901
	x = shuffle(x, table(bytesLow, bytesHigh, bytesLow, bytesHigh))
	half := func(x Op) Op {
		return shuffle(load(table(halvesLow, halvesHigh, halvesLow, halvesHigh)), and(x, splat32(0x0f0f0f0f)))
	}
	return or(shift32(half(x), 4), half(shift32(x, -4)))
}

// rows are the planes of a batch, from some position on.
type rows struct{ first, stride Register }

func (r rows) at(plane int) Mem {
	switch plane {
	case 0:
		return Mem{Base: r.first}
	case 1:
		return Mem{Base: r.first, Index: r.stride, Scale: 8}
	}
	return rows{address(r.at(1)), r.stride}.at(plane - 1)
}

// narrow takes the low halves of eight words, in the order 0 1 4 5 2 3 6 7. Widen restores it.
func narrow(m Mem) Op { return unary(VSHUFPS, U8(0x88), m.Offset(32), load(m)) }

func widen(low, high Op, m Mem) {
	VMOVDQU(unary(VPUNPCKLDQ, high, low), m)
	VMOVDQU(unary(VPUNPCKHDQ, high, low), m.Offset(32))
}

// pathShift is where the directions of a capture begin in its move.
const pathShift = 10

// capture is a move in each lane, after its first jump. To is empty where there is none.
type capture struct{ to, taken, path Op }

// finishCaptures changes each capture in place, by the first jump that is open to it at each landing.
func finishCaptures(c capture, isMan, opposing, empty Op) {
	pathUnit := load(splat32(1 << pathShift))
	again := mark()
	VPSLLD(U8(2), pathUnit, pathUnit)
	prey, landed := notAnd(c.taken, opposing), zero()
	for n, d := range diagonals {
		leap := d.evenStep + d.oddStep
		chosen := and(diagonals[3-n].step(prey), shift32(empty, -leap), splat32(d.leapers), c.to)
		if n >= 2 {
			chosen = notAnd(isMan, chosen)
		}
		VPXOR(chosen, c.to, c.to)
		VPOR(d.step(chosen), c.taken, c.taken)
		if n > 0 {
			VPOR(notAnd(isNone(chosen), unary(VPMULLD, splat32(uint32(n)), pathUnit)), c.path, c.path)
		}
		landed = or(landed, shift32(chosen, leap))
	}
	VPOR(landed, c.to, c.to)
	VPTEST(landed, landed)
	JNZ(again)
}

func checkersReply() {
	function("replyAVX2", "func(src *uint64, srcStride, count int, hint *[3]uint32, dst *uint64, dstStride int, moves *uint64) (doubtful uint64)",
		"plays a jump, the hint or another step in each of count unfinished positions. The hint is its two squares, and the men that may play it. A position is doubtful if the game may be over.")
	count, doubtful := argument("count"), cleared()
	countTo(count, 8, func(i GPVirtual) {
		lanes := func(name string) Register { return address(Mem{Base: argument(name), Index: i, Scale: 8}) }
		src, dst := rows{lanes("src"), argument("srcStride")}, rows{lanes("dst"), argument("dstStride")}
		kings := narrow(src.at(1))
		own, opposing := or(narrow(src.at(0)), kings), or(narrow(src.at(2)), narrow(src.at(3)))
		empty, movers := xor(or(own, opposing), splat64(1<<64-1)), [4]Op{own, own, kings, kings}

		from, to, taken, path, onward := zero(), zero(), zero(), zero(), [2]Op{zero(), zero()}
		choose := func(pieces Op) Op {
			chosen := and(lowestBit(pieces), isNone(from))
			from = or(from, chosen)
			return chosen
		}
		for n, d := range diagonals {
			leap := d.evenStep + d.oddStep
			open := and(diagonals[3-n].step(opposing), shift32(empty, -leap), splat32(d.leapers))
			onward[n/2] = or(onward[n/2], open)
			chosen := choose(and(open, movers[n]))
			to, taken = or(to, shift32(chosen, leap)), or(taken, d.step(chosen))
			path = or(path, notAnd(isNone(chosen), splat32(uint32(n)<<pathShift)))
		}
		isMan, finished := isNone(and(from, kings)), newLabel()
		VPTEST(to, or(onward[0], notAnd(isMan, onward[1])))
		JZ(finished)
		finishCaptures(capture{to: to, taken: taken, path: path}, isMan, opposing, or(empty, from))
		Label(string(finished))

		hint := argument("hint")
		part := func(n int) Op { return unary(VPBROADCASTD, Mem{Base: hint, Disp: 4 * n}) }
		hinted := choose(notAnd(isNone(and(part(1), empty)), and(or(and(part(2), own), kings), part(0))))
		to = or(to, notAnd(isNone(hinted), part(1)))
		for n, d := range diagonals {
			to = or(to, d.step(choose(and(diagonals[3-n].step(empty), movers[n]))))
		}
		widen(or(bitNumber(from), shift32(bitNumber(to), 5), path), taken, Mem{Base: lanes("moves")})

		crowned := and(to, or(notAnd(isNone(and(from, kings)), to), splat32(0xf0000000)))
		for plane, pieces := range []func() Op{
			func() Op { return notAnd(taken, narrow(src.at(2))) },
			func() Op { return notAnd(taken, narrow(src.at(3))) },
			func() Op { return or(notAnd(or(from, kings), own), xor(to, crowned)) },
			func() Op { return or(notAnd(from, kings), crowned) },
		} {
			widen(reversed(pieces()), zero(), dst.at(plane))
		}

		left := notAnd(taken, opposing)
		exits := and(or(diagonals[2].step(left), diagonals[3].step(left)), notAnd(to, or(empty, from, taken)))
		unsure := GP64()
		VMOVMSKPS(unary(VPERMQ, U8(0xd8), isNone(exits)), unsure.As32())
		SHLXQ(i, unsure, unsure)
		ORQ(unsure, doubtful)
	})
	BZHIQ(count, doubtful, doubtful)
	Store(doubtful, Return("doubtful"))
	finish()
}

// sources returns the squares from which each diagonal leads to some squares, in four 64-bit lanes. The high halves hold leftovers.
func sources(squares Op) Op {
	var even, odd, evenShift, oddShift [4]uint64
	for n := range 4 {
		d := diagonals[3-n]
		even[n], odd[n], evenShift[n], oddShift[n] = uint64(d.even), uint64(d.odd), uint64(8+d.evenStep), uint64(8+d.oddStep)
	}
	part := func(rows, shifts [4]uint64) Op {
		return unary(VPSLLVQ, table(shifts[:]...), and(squares, table(rows[:]...)))
	}
	return along(-8)(or(part(even, evenShift), part(odd, oddShift)), 1)
}

// halves returns the low halves of four lanes, two to a register.
func halves(lanes Op) (first, second GPVirtual) {
	packed := YMM()
	VPERMD(lanes, load(tiled(2<<32, 6<<32|4)), packed)
	first, second = GP64(), GP64()
	VMOVQ(packed.AsX(), first)
	VPEXTRQ(U8(1), packed.AsX(), second)
	return first, second
}

func checkersStep() {
	function("stepAVX2", "func(src *uint64, srcStride int, named *uint64, dst *uint64, stride int, moves *uint64) (n int)",
		"writes the children of a position, given the move that each bit of steps is named by. It returns 0 if the mover can jump, or one step might end the game.")
	const all = 1<<64 - 1
	src, n, done := rows{argument("src"), argument("srcStride")}, cleared(), newLabel()
	var planes [4]Op
	for i := range planes {
		planes[i] = unary(VPBROADCASTQ, src.at(i))
	}
	own, opposing := or(planes[0], planes[1]), or(planes[2], planes[3])
	empty, movers := xor(or(own, opposing), splat64(1<<32-1)), or(planes[1], and(own, table(all, all, 0, 0)))
	free := sources(empty)
	VPTEST(sources(and(free, opposing)), movers)
	JNZ(done)
	// One step cannot block a side that has two squares to go to.
	exits, _ := halves(and(sources(opposing), empty))
	other := GP64()
	RORXQ(U8(32), exits, other)
	ORL(other.As32(), exits.As32())
	BLSRL(exits.As32(), exits.As32())
	JZ(done)

	forward, backward := halves(and(free, movers))
	for way, set := range []GPVirtual{forward, backward} {
		named, next, count := argument("named"), address(Mem{Base: argument("moves"), Index: n, Scale: 8}), GP64()
		POPCNTQ(set, count)
		ADDQ(count, n)
		// Several at a time, so that the loop's end can be predicted. What lies past n is not read.
		again, several := mark(), 8>>way
		for k := range several {
			bit := GP64()
			TZCNTQ(set, bit)
			MOVQ(Mem{Base: named, Index: bit, Scale: 8, Disp: 8 * 65 * way}, bit)
			MOVQ(bit, Mem{Base: next, Disp: 8 * k})
			BLSRQ(set, set)
		}
		LEAQ(Mem{Base: next, Disp: 8 * several}, next)
		JNZ(again)
	}

	four := planes[0]
	for i, plane := range planes[1:] {
		four = unary(func(o ...Op) { VPBLENDD(o[0], o[1], o[2], o[3]) }, U8(0xc<<(2*i)), plane, four)
	}
	four = reversed(four)
	for i := range planes {
		planes[i] = unary(VPERMQ, U8(0x55*i), four)
	}
	men, kings := planes[0], planes[1]
	countTo(n, 8, func(i GPVirtual) {
		dst := rows{address(Mem{Base: argument("dst"), Index: i, Scale: 8}), argument("stride")}
		for _, offset := range []int{0, 32} {
			moves := load(Mem{Base: argument("moves"), Index: i, Scale: 8, Disp: offset})
			square := func(bits Op) Op { return unary(VPSRLVQ, and(bits, splat64(31)), load(splat64(1<<31))) }
			from, to := square(moves), square(along(-5)(moves, 1))
			stays := notAnd(load(splat64(0xf)), and(to, equal64(and(from, kings), zero())))
			for plane, pieces := range []Op{planes[2], planes[3], or(notAnd(from, men), stays), or(notAnd(from, kings), xor(to, stays))} {
				VMOVDQU(pieces, dst.at(plane).Offset(offset))
			}
		}
	})
	Label(string(done))
	Store(n, Return("n"))
	finish()
}
