package main

import (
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
	reply("replyAVX2")
	measure("measureAVX2")
	replies("mobilityAVX2")
	prefetch()
	finishGame()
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
	return runBy(from, through, and(through, shift(through, 1)), shift)
}

// runBy is run, given the squares of through that follow another.
func runBy(from, through, pairs Op, shift shifter) Op {
	reached := and(through, shift(from, 1))
	reached = orAnd(reached, through, shift(reached, 1))
	reached = orAnd(reached, pairs, shift(reached, 2))
	return orAnd(reached, pairs, shift(reached, 2))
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

func legalSquares(mine, theirs Op) GPVirtual {
	through := crossable(theirs)
	beyond := or(rising(run(mine, through, rising), 1), falling(run(mine, through, falling), 1))
	return union(notAnd(or(mine, theirs), beyond))
}

func legal() {
	TEXT("legalAVX2", NOSPLIT, "func(mine, theirs uint64) uint64")
	Store(legalSquares(broadcast64(argument("mine")), broadcast64(argument("theirs"))), ReturnIndex(0))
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

// openings returns the squares that, if empty, let one side flip a single disc along a row or a column.
func openings(mine, theirs Op) Op {
	var open []Op
	for _, step := range []int{1, 8} {
		up, down := along(step), along(-step)
		// The higher square of two neighbours of different colours; either may be the one flipped.
		higher := orAnd(and(mine, up(theirs, 1)), theirs, up(mine, 1))
		lower := down(higher, 1)
		if step != 8 {
			higher, lower = and(higher, splat64(inner)), and(lower, splat64(inner))
		}
		open = append(open, up(higher, 1), down(lower, 1))
	}
	return or(open[0], open[1:]...)
}

// doubts returns a bit for each position with no openings. The others are certainly unfinished.
func doubts(mine, theirs Op) GPVirtual {
	open, mask := notAnd(or(mine, theirs), openings(mine, theirs)), GP64()
	if wide {
		none := K()
		VPTESTNMQ(open, open, none)
		KMOVB(none, mask.As32())
	} else {
		VMOVMSKPD(equal64(open, zero()), mask.As32())
	}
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

// prefer keeps only the squares that are among some others, in the lanes that have any.
func prefer(squares, among Op) Op {
	if wide {
		some := K()
		VPTESTMQ(among, squares, some)
		VPANDQ(among, squares, some, squares)
		return squares
	}
	return and(squares, or(among, equal64(and(squares, among), zero())))
}

func reply(name string) {
	function(name, "func(src *uint64, srcStride, count int, preferred *[6]uint64, dst *uint64, dstStride int, moves *uint64) (doubtful uint64)",
		"plays the likeliest move, or a pass, in each of count unfinished positions.")
	size := int(vector().Size())
	doubtful, count, runs := cleared(), argument("count"), AllocLocal(8*size)
	directions := func(each func(shift shifter, step int, kept, opposite Mem)) {
		for d := range 8 {
			each(along(steps[d/2]*(1-d%2*2)), steps[d/2], runs.Offset(d*size), runs.Offset((d^1)*size))
		}
	}
	countTo(count, size/8, func(i GPVirtual) {
		lanes := func(name string) Register { return address(Mem{Base: argument(name), Index: i, Scale: 8}) }
		src, dst := rows{lanes("src"), argument("srcStride")}, rows{lanes("dst"), argument("dstStride")}
		mine, theirs, squares := load(src.at(0)), load(src.at(1)), zero()
		directions(func(shift shifter, step int, kept, _ Mem) {
			through := theirs
			if step != 8 {
				through = and(theirs, splat64(inner))
			}
			reached := run(mine, through, shift)
			store(reached, kept)
			squares = or(squares, shift(reached, 1))
		})
		squares = notAnd(or(mine, theirs), squares)
		for n, preferred := 0, argument("preferred"); n < 6; n++ {
			squares = prefer(squares, unary(VPBROADCASTQ, Mem{Base: preferred, Disp: 8 * n}))
		}
		disc := and(squares, sub64(zero(), squares))
		number := countBits(add64(disc, splat64(1<<64-1))) // 64 for no disc, which becomes a pass
		store(or(number, sub64(zero(), along(-6)(number, 1))), Mem{Base: lanes("moves")})
		gained := disc
		directions(func(shift shifter, _ int, _, opposite Mem) { gained = or(gained, run(disc, load(opposite), shift)) })
		mine, theirs = notAnd(gained, theirs), or(gained, mine)
		store(mine, dst.at(0))
		store(theirs, dst.at(1))
		mask := doubts(mine, theirs)
		SHLXQ(i, mask, mask)
		ORQ(mask, doubtful)
	})
	BZHIQ(count, doubtful, doubtful)
	Store(doubtful, Return("doubtful"))
	finish()
}
