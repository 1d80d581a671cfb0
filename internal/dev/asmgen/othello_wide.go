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
	replies("mobilityAVX512")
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
	squares, legal, listed := address(AllocLocal(64)), K(), ZMM() // a byte for each move
	KMOVQ(left, legal)
	VPCOMPRESSB_Z(load(counting(0, func(word uint64) uint64 { return 0x0706050403020100 + word*0x0808080808080808 })), legal, listed)
	store(listed, Mem{Base: squares})
	countTo(n, 8, func(i GPVirtual) {
		square := unary(VPMOVZXBQ, Mem{Base: squares, Index: i, Scale: 1})
		VMOVDQU64(square, Mem{Base: moves, Index: i, Scale: 8})
		disc := unary(VPSLLVQ, square, load(splat64(1)))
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
