package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// With AVX-512, Othello has a position in each of eight lanes.

func othelloWide() {
	expandWide()
	wide = true
	reply("replyAVX512")
	measure("measureAVX512")
	wide = false
}

func expandWide() {
	function("expandAVX512", "func(mine, theirs uint64, planes *uint64, stride int, moves *uint64) (n int, doubtful uint64)",
		"is expandAVX2, eight at a time.")
	mine, theirs := broadcast64(argument("mine")), broadcast64(argument("theirs"))
	through := crossable(theirs)
	above, below := run(mine, through, rising), run(mine, through, falling)
	left := union(notAnd(or(mine, theirs), or(rising(above, 1), falling(below, 1))))
	runs := AllocLocal(128) // what a move may cross in each direction, then in two steps
	for i, squares := range []Op{below, above, and(below, rising(below, 1)), and(above, falling(above, 1))} {
		VMOVDQU(squares, runs.Offset(32*i))
	}
	n := GP64()
	POPCNTQ(left, n)

	wide = true
	mine, theirs = broadcast64(argument("mine")), broadcast64(argument("theirs"))
	planes, second, moves, doubtful := argument("planes"), argument("stride"), argument("moves"), cleared()
	LEAQ(Mem{Base: planes, Index: second, Scale: 8}, second)
	countTo(n, 8, func(i GPVirtual) {
		// Lane k takes the lowest square that is left after k others.
		rest := broadcast64(left)
		for k := 1; k < 8; k++ {
			BLSRQ(left, left)
			VPBROADCASTQ(left, laneMask(1<<k), rest)
		}
		BLSRQ(left, left)
		disc := and(rest, sub64(zero(), rest))
		VMOVDQU64(xor(unary(VPLZCNTQ, disc), splat64(63)), Mem{Base: moves, Index: i, Scale: 8})
		gained := disc
		for d := range 8 {
			one, two := unary(VPBROADCASTQ, runs.Offset(8*d)), unary(VPBROADCASTQ, runs.Offset(64+8*d))
			gained = or(gained, runBy(disc, one, two, along(steps[d%4]*(1-d/4*2))))
		}
		newMine, newTheirs := notAnd(gained, theirs), or(gained, mine)
		VMOVDQU64(newMine, Mem{Base: planes, Index: i, Scale: 8})
		VMOVDQU64(newTheirs, Mem{Base: second, Index: i, Scale: 8})
		mask := doubts(newMine, newTheirs)
		SHLXQ(i, mask, mask)
		ORQ(mask, doubtful)
	})
	wide = false
	BZHIQ(n, doubtful, doubtful)
	Store(n, Return("n"))
	Store(doubtful, Return("doubtful"))
	finish()
}

func laneMask(lanes uint64) Op {
	k := K()
	KMOVB(table(lanes), k)
	return k
}
