package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Othello uses the four lanes of a register in two ways: for the four axes of one position, or for
// four positions and one axis. The Go twins in games/othello explain the bit tricks.

const inner = 0x7e7e7e7e7e7e7e7e

var steps = [4]int{1, 7, 8, 9}

func othello() {
	legal()
	flips()
	expand()
	reply()
	measure()
}

// A shifter moves squares some number of steps in one direction.
type shifter func(squares Op, times int) Op

// along shifts all lanes along one axis: up the numbers for a positive step, down for a negative.
func along(step int) shifter {
	return func(squares Op, times int) Op {
		if step > 0 {
			return unary(VPSLLQ, U8(step*times), squares)
		}
		return unary(VPSRLQ, U8(-step*times), squares)
	}
}

// across shifts each lane along its own axis.
func across(instruction func(...Op)) shifter {
	return func(squares Op, times int) Op {
		t := uint64(times)
		return unary(instruction, table(t, 7*t, 8*t, 9*t), squares)
	}
}

var rising, falling = across(VPSLLVQ), across(VPSRLVQ)

func crossable(squares Op) Op { return and(squares, table(inner, inner, 1<<64-1, inner)) }

func run(from, through Op, shift shifter) Op {
	pairs := and(through, shift(through, 1))
	reached := and(through, shift(from, 1))
	reached = or(reached, and(through, shift(reached, 1)))
	reached = or(reached, and(pairs, shift(reached, 2)))
	return or(reached, and(pairs, shift(reached, 2)))
}

// smear extends squares as far as they go in one direction.
func smear(squares Op, shift shifter) Op {
	for _, times := range []int{1, 2, 4} {
		squares = or(squares, shift(squares, times))
	}
	return squares
}

// union returns the four lanes ored together.
func union(lanes Op) GPVirtual {
	half, other, result := XMM(), XMM(), GP64()
	VEXTRACTI128(U8(1), lanes, half)
	VPOR(lanes.(VecVirtual).AsX(), half, half)
	VPUNPCKHQDQ(half, half, other)
	VPOR(other, half, half)
	VMOVQ(half, result)
	return result
}

// unions returns the union of each of four registers, in the four lanes of one.
func unions(next func() Op) Op {
	pair := func() Op {
		a, b := next(), next()
		return or(unary(VPUNPCKLQDQ, b, a), unary(VPUNPCKHQDQ, b, a))
	}
	ab, cd := pair(), pair()
	low, high := YMM(), YMM()
	VPERM2I128(U8(0x20), cd, ab, low)
	VPERM2I128(U8(0x31), cd, ab, high)
	return or(low, high)
}

// rays returns 65 rows of 64 bytes: the squares beyond a square in the four rising directions and
// in the four falling ones. The last row, which a count of trailing zeros finds in 0, is empty.
func rays() Register {
	words := make([]uint64, 65*8)
	directions := [4][2]int{{1, 0}, {-1, 1}, {0, 1}, {1, 1}}
	for i := range 64 * 8 {
		sign := 1 - i/4%2*2
		dx, dy := sign*directions[i%4][0], sign*directions[i%4][1]
		for x, y := i/8%8+dx, i/64+dy; x >= 0 && x < 8 && y >= 0 && y < 8; x, y = x+dx, y+dy {
			words[i] |= 1 << (8*y + x)
		}
	}
	return address(table(words...))
}

// squares returns a table with the set that holds just square i at 8*i, and an empty set last.
func squares() Register {
	words := make([]uint64, 65)
	for i := range 64 {
		words[i] = 1 << i
	}
	return address(table(words...))
}

func legal() {
	TEXT("legalAVX2", NOSPLIT, "func(mine, theirs uint64) uint64")
	mine, theirs := broadcast64(argument("mine")), broadcast64(argument("theirs"))
	through := crossable(theirs)
	beyond := or(rising(run(mine, through, rising), 1), falling(run(mine, through, falling), 1))
	Store(union(notAnd(or(mine, theirs), beyond)), ReturnIndex(0))
	finish()
}

func flips() {
	TEXT("flipsAVX2", NOSPLIT, "func(mine, theirs, disc uint64) uint64")
	mine, disc := broadcast64(argument("mine")), broadcast64(argument("disc"))
	through := crossable(broadcast64(argument("theirs")))
	closed := func(shift shifter) Op {
		reached := run(disc, through, shift)
		return notAnd(equal64(and(shift(reached, 1), mine), zero()), reached)
	}
	Store(union(or(closed(rising), closed(falling))), ReturnIndex(0))
	finish()
}

// doubts returns a bit for each of four positions in which neither side can flip a single disc.
// Every other position is certainly unfinished.
func doubts(mine, theirs Op) GPVirtual {
	occupied, open := or(mine, theirs), zero()
	for _, step := range steps {
		up, down := along(step), along(-step)
		// The higher square of two neighbours of different colours; either may be the one flipped.
		higher := or(and(mine, up(theirs, 1)), and(theirs, up(mine, 1)))
		lower := down(higher, 1)
		if step != 8 {
			higher, lower = and(higher, splat64(inner)), and(lower, splat64(inner))
		}
		open = or(open, up(higher, 1), down(lower, 1))
	}
	mask := GP64()
	VMOVMSKPD(equal64(notAnd(occupied, open), zero()), mask.As32())
	return mask
}

func expand() {
	function("expandAVX2", "func(mine, theirs uint64, planes *uint64, stride int, moves *uint64) (n int, doubtful uint64)",
		"writes the children of a position, four at a time, unless the mover must pass.")
	mine, theirs := broadcast64(argument("mine")), broadcast64(argument("theirs"))
	through := crossable(theirs)
	// A move flips those of their discs that it reaches within these runs, which end at one of mine.
	above, below := run(mine, through, rising), run(mine, through, falling)
	left := union(notAnd(or(mine, theirs), or(rising(above, 1), falling(below, 1))))
	n := GP64()
	POPCNTQ(left, n)

	planes, second, moves := argument("planes"), argument("stride"), argument("moves")
	LEAQ(Mem{Base: planes, Index: second, Scale: 8}, second)
	rayTable, squareTable, doubtful := rays(), squares(), cleared()
	countTo(n, 4, func(i GPVirtual) {
		lane := 0
		gained := unions(func() Op {
			square := GP64()
			TZCNTQ(left, square)
			BLSRQ(left, left)
			MOVQ(square, Mem{Base: moves, Index: i, Scale: 8, Disp: 8 * lane})
			lane++
			disc := unary(VPBROADCASTQ, Mem{Base: squareTable, Index: square, Scale: 8})
			SHLQ(U8(6), square)
			up, down := Mem{Base: rayTable, Index: square, Scale: 1}, Mem{Base: rayTable, Index: square, Scale: 1, Disp: 32}
			// Subtracting 1 from the gaps in a ray sets the squares before the first gap.
			upFlips := and(add64(notAnd(below, up), splat64(1<<64-1)), below, up)
			return or(disc, upFlips, notAnd(smear(notAnd(above, down), falling), down))
		})
		newMine, newTheirs := notAnd(gained, theirs), or(gained, mine)
		VMOVDQU(newMine, Mem{Base: planes, Index: i, Scale: 8})
		VMOVDQU(newTheirs, Mem{Base: second, Index: i, Scale: 8})
		mask := doubts(newMine, newTheirs)
		SHLXQ(i, mask, mask)
		ORQ(mask, doubtful)
	})
	BZHIQ(n, doubtful, doubtful)
	Store(n, Return("n"))
	Store(doubtful, Return("doubtful"))
	finish()
}

// packings returns, for each set of four lanes, 64 bytes: the VPERMD indices that move those lanes
// to the front, and then their four numbers.
func packings() Register {
	words := make([]uint64, 16*8)
	for set := range uint(16) {
		for rest, to := set, uint(0); rest != 0; rest, to = rest&(rest-1), to+1 {
			from := uint64(bits.TrailingZeros(rest))
			words[8*set+to] = (2*from+1)<<32 | 2*from
			words[8*set+4+to/2] |= from << (32 * (to % 2))
		}
	}
	return address(table(words...))
}

func reply() {
	function("replyAVX2", "func(src *uint64, srcStride, count int, square uint64, dst *uint64, dstStride int, moves *uint64, parents *int32) (n int, doubtful uint64)",
		"plays a square in those of count positions where it is legal.")
	square, ray := argument("square"), rays()
	disc := unary(VPBROADCASTQ, Mem{Base: squares(), Index: square, Scale: 8})
	move := broadcast64(square)
	SHLQ(U8(6), square)
	ADDQ(square, ray)
	n, doubtful, count := cleared(), cleared(), argument("count")
	countTo(count, 4, func(i GPVirtual) {
		src, second := argument("src"), argument("srcStride")
		ADDQ(i, second)
		mine, theirs := load(Mem{Base: src, Index: i, Scale: 8}), load(Mem{Base: src, Index: second, Scale: 8})
		none := zero()
		flipped := none
		for axis, step := range steps {
			up := unary(VPBROADCASTQ, Mem{Base: ray, Disp: 8 * axis})
			gaps := notAnd(theirs, up)
			before := add64(gaps, splat64(1<<64-1))
			flipped = or(flipped, notAnd(equal64(and(notAnd(before, gaps), mine), none), and(before, theirs, up)))

			down := unary(VPBROADCASTQ, Mem{Base: ray, Disp: 32 + 8*axis})
			reached := notAnd(smear(notAnd(theirs, down), along(-step)), down)
			flipped = or(flipped, notAnd(equal64(and(along(-step)(reached, 1), mine, down), none), reached))
		}
		legal, remaining := GP64(), copied(count)
		VMOVMSKPD(notAnd(equal64(flipped, none), equal64(and(or(mine, theirs), disc), none)), legal.As32())
		SUBQ(i, remaining)
		BZHIQ(remaining, legal, legal)

		newMine, newTheirs := notAnd(flipped, theirs), or(mine, flipped, disc)
		mask := doubts(newMine, newTheirs)
		PEXTQ(legal, mask, mask)
		SHLXQ(n, mask, mask)
		ORQ(mask, doubtful)

		packing := copied(legal)
		SHLQ(U8(6), packing)
		ADDQ(packings(), packing)
		order, dst, dstSecond := load(Mem{Base: packing}), argument("dst"), argument("dstStride")
		ADDQ(n, dstSecond)
		VMOVDQU(unary(VPERMD, newMine, order), Mem{Base: dst, Index: n, Scale: 8})
		VMOVDQU(unary(VPERMD, newTheirs, order), Mem{Base: dst, Index: dstSecond, Scale: 8})
		VMOVDQU(move, Mem{Base: argument("moves"), Index: n, Scale: 8})
		parents := XMM()
		VMOVQ(i, parents)
		VPBROADCASTD(parents, parents)
		VPADDD(Mem{Base: packing, Disp: 32}, parents, parents)
		VMOVDQU(parents, Mem{Base: argument("parents"), Index: n, Scale: 4})
		POPCNTQ(legal, legal)
		ADDQ(legal, n)
	})
	Store(n, Return("n"))
	Store(doubtful, Return("doubtful"))
	finish()
}
