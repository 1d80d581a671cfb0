package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These routines take the ranks of up to 16 moves in two registers, with no loop whose end could be mispredicted.
// Package search explains a rank.

func ranks() {
	wide = true
	drawLots()
	lower()
	lowest()
	wide = false
}

// counting returns eight words, the first for place first.
func counting(first uint64, word func(place uint64) uint64) Mem {
	var words []uint64
	for place := first; place < first+8; place++ {
		words = append(words, word(place))
	}
	return table(words...)
}

// firstLanes returns a mask of the first n of 16 lanes.
func firstLanes() OpmaskVirtual {
	bits, mask := GP64(), K()
	MOVQ(U32(0xffff), bits)
	BZHIQ(argument("n"), bits, bits)
	KMOVW(bits.As32(), mask)
	return mask
}

func drawLots() {
	function("drawLotsAVX512", "func(ranks *int64, stream uint64)", "gives 16 moves the newRank of the next numbers of a random.Stream.")
	const golden = 0x9e3779b97f4a7c15
	ranks, stream := argument("ranks"), broadcast64(argument("stream"))
	for half := range uint64(2) {
		x := add64(stream, counting(8*half, func(place uint64) uint64 { return (place + 1) * golden }))
		x = unary(VPMULLQ, splat64(0xbf58476d1ce4e5b9), xor(x, along(-30)(x, 1)))
		x = unary(VPMULLQ, splat64(0x94d049bb133111eb), xor(x, along(-27)(x, 1)))
		lot := along(13)(along(-45)(x, 1), 1) // the stream's last step changes none of these bits
		unbounded := counting(8*half, func(place uint64) uint64 { return math.MaxInt32<<32 | place<<1 })
		store(or(lot, unbounded), Mem{Base: ranks, Disp: 64 * int(half)})
	}
	finish()
}

func lower() {
	function("lowerAVX512", "func(ranks *int64, values *float32)", "lowers each of 16 ranks to the score of the value in its place.")
	const million = 0x49742400
	ranks, bits := argument("ranks"), load(Mem{Base: argument("values")})
	size, sign := unary(VPMINSD, splat32(million), and(bits, splat32(math.MaxInt32))), unary(VPSRAD, U8(31), bits)
	scores := unary(VPSUBD, sign, xor(size, sign))
	for half := range uint64(2) {
		at := Mem{Base: ranks, Disp: 64 * int(half)}
		old := load(at)
		// Each word takes its low half from the rank, and its high half from the scores.
		bounded := load(counting(0, func(place uint64) uint64 { return 2*place | (16+8*half+place)<<32 }))
		VPERMI2D(scores, old, bounded)
		store(unary(VPMINSQ, bounded, old), at)
	}
	finish()
}

// least leaves the lowest of 16 signed numbers in each of their lanes.
func least(x Op) Op {
	x = unary(VPMINSD, x, unary(VSHUFI64X2, U8(0x4e), x, x))
	x = unary(VPMINSD, x, unary(VSHUFI64X2, U8(0xb1), x, x))
	x = unary(VPMINSD, x, unary(VPSHUFD, U8(0x4e), x))
	return unary(VPMINSD, x, unary(VPSHUFD, U8(0xb1), x))
}

func lowest() {
	function("lowestAVX512", "func(values *float32, n int) (place int)", "is lowestGo for 1 to 16 values.")
	bits, keys, present := load(Mem{Base: argument("values")}), load(splat32(math.MaxInt32)), firstLanes()
	VPXORD(shift32(unary(VPSRAD, U8(31), bits), -1), bits, present, keys)
	isLeast, place := K(), GP64()
	VPCMPEQD(least(keys), keys, isLeast)
	KMOVW(isLeast, place.As32())
	TZCNTQ(place, place)
	Store(place, Return("place"))
	finish()
}
