package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The sizes in bytes of kernel's slots and of the parts of its Program.
const (
	slotSize   = 64
	nodeSize   = 20
	blockSize  = 384
	lookupSize = 40
	linkSize   = 8
)

const runSignature = "func(nodes, blocks, lookups, links *byte, nodeCount int, planes *uint64, words int, features *float32, featureCount, stride int, slots, values *float32, n int)"

func networkWide() {
	function("runAVX512", runSignature, "is runGo with a position in each of 16 lanes, for at least one position.")
	wide = true
	countTo(argument("n"), 16, func(first GPVirtual) { pass(first, 1) })
	wide = false
	finish()
}

// lookUp takes one of eight sums in each lane, by the low three bits of its index.
func lookUp(sums Mem, index Op) Op {
	if wide { // which reads four bits
		return unary(VPERMPS, unary(VBROADCASTF32X8, sums), index)
	}
	return unary(VPERMPS, sums, index)
}

func countBits32(squares Op) Op {
	if wide {
		return unary(VPOPCNTD, squares)
	}
	return sumBytes(countBytes(squares))
}

// split returns the low or the high halves of the words in two registers.
func split(a, b Op, half int) Op {
	if !wide {
		return unary(VPERMQ, U8(0xd8), unary(VSHUFPS, U8(0x88+0x55*half), b, a))
	}
	var places []uint64
	for pair := range uint64(8) {
		place := 4*pair + uint64(half)
		places = append(places, place|(place+2)<<32)
	}
	halves := load(table(places...))
	VPERMI2D(b, a, halves)
	return halves
}

func network() {
	function("runAVX2", runSignature,
		"is runGo with a position in each lane: 16 at a time, or 8 if no more are left.")
	first, narrow, done := cleared(), newLabel(), newLabel()
	again := mark()
	left := argument("n")
	SUBQ(first, left)
	JLE(done)
	CMPQ(left, U8(8))
	JLE(narrow)
	pass(first, 2)
	ADDQ(U8(16), first)
	JMP(again)
	Label(string(narrow))
	pass(first, 1)
	Label(string(done))
	finish()
}

// repeat runs body count times, which may be none.
func repeat(count Register, body func()) {
	done := newLabel()
	TESTQ(count, count)
	JZ(done)
	again := mark()
	body()
	DECQ(count)
	JNZ(again)
	Label(string(done))
}

func word32(m Mem) Register {
	r := GP64()
	MOVL(m, r.As32())
	return r
}

// pass runs the program on the positions from first on, with width registers to a slot.
func pass(first Register, width int) {
	slots := argument("slots")
	next := copied(slots) // the slot to fill
	loadInputs(first, next, width)

	node, block, lookup, link := argument("nodes"), argument("blocks"), argument("lookups"), argument("links")
	repeat(argument("nodeCount"), func() {
		// Alternate terms go to two sums, so that one addition need not wait for the last.
		var sums [2][2]Op
		for r := range width {
			sums[0][r], sums[1][r] = unary(VBROADCASTSS, Mem{Base: node, Disp: 8}), zero()
		}
		repeat(word32(Mem{Base: node, Disp: 16}), func() {
			slot, each, uneven, added := word32(Mem{Base: block, Disp: 352}), Mem{Base: block, Disp: 356}, newLabel(), newLabel()
			CMPL(each, U8(0))
			JE(uneven)
			for r := range width {
				count := unary(VCVTDQ2PS, countBits32(load(Mem{Base: slots, Index: slot, Scale: 4, Disp: 32 * r})))
				VADDPS(mulF(count, unary(VBROADCASTSS, each)), sums[0][r], sums[0][r])
			}
			JMP(added)
			Label(string(uneven))
			for r := range width {
				half := load(Mem{Base: slots, Index: slot, Scale: 4, Disp: 32 * r})
				look := func(group int) Op {
					index := half
					if group > 0 {
						index = shift32(half, -3*group)
					}
					return lookUp(Mem{Base: block, Disp: 32 * group}, index)
				}
				parts := [2]Op{look(0), look(1)}
				for group := 2; group < 11; group++ {
					parts[group%2] = addF(parts[group%2], look(group))
				}
				for term, sum := range sums {
					VADDPS(parts[term], sum[r], sum[r])
				}
			}
			Label(string(added))
			ADDQ(U32(blockSize), block)
		})
		repeat(word32(Mem{Base: node}), func() {
			for term, sum := range sums {
				at := Mem{Base: lookup, Disp: term * lookupSize}
				slot, shift := word32(at.Offset(32)), unary(VPBROADCASTD, at.Offset(36))
				for r := range width {
					index := unary(VPSRLVD, shift, load(Mem{Base: slots, Index: slot, Scale: 4, Disp: 32 * r}))
					VADDPS(lookUp(at, index), sum[r], sum[r])
				}
			}
			ADDQ(U8(2*lookupSize), lookup)
		})
		repeat(word32(Mem{Base: node, Disp: 4}), func() {
			for term, sum := range sums {
				at := Mem{Base: link, Disp: term * linkSize}
				slot, weight := word32(at), unary(VBROADCASTSS, at.Offset(4))
				for r := range width {
					VADDPS(mulF(weight, Mem{Base: slots, Index: slot, Scale: 4, Disp: 32 * r}), sum[r], sum[r])
				}
			}
			ADDQ(U8(2*linkSize), link)
		})
		values := sums[0][:width]
		for r, value := range values {
			VADDPS(sums[1][r], value, value)
		}
		activate(word32(Mem{Base: node, Disp: 12}), values)
		for r, value := range values {
			VMOVUPS(value, Mem{Base: next, Disp: 32 * r})
		}
		ADDQ(U8(slotSize), next)
		ADDQ(U8(nodeSize), node)
	})

	out := argument("values")
	for r := range width {
		VMOVUPS(load(Mem{Base: next, Disp: 32*r - slotSize}), Mem{Base: out, Index: first, Scale: 4, Disp: 32 * r})
	}
}

// loadInputs fills a slot with each half of each word of the planes, and with each feature.
func loadInputs(first, next Register, width int) {
	row, stride := address(Mem{Base: argument("planes"), Index: first, Scale: 8}), argument("stride")
	repeat(argument("words"), func() {
		for r := range width {
			a, b := load(Mem{Base: row, Disp: 64 * r}), load(Mem{Base: row, Disp: 64*r + int(vector().Size())})
			for half := range 2 {
				store(split(a, b, half), Mem{Base: next, Disp: half*slotSize + 32*r})
			}
		}
		ADDQ(U32(2*slotSize), next)
		LEAQ(Mem{Base: row, Index: stride, Scale: 8}, row)
	})
	row = address(Mem{Base: argument("features"), Index: first, Scale: 4})
	repeat(argument("featureCount"), func() {
		for r := range width {
			store(load(Mem{Base: row, Disp: 32 * r}), Mem{Base: next, Disp: 32 * r})
		}
		ADDQ(U8(slotSize), next)
		LEAQ(Mem{Base: row, Index: stride, Scale: 4}, row)
	})
}

// activate applies the kernel.Activation whose number is in kind.
func activate(kind Register, values []Op) {
	done := newLabel()
	TESTQ(kind, kind)
	JZ(done)
	for i, activation := range []func(Op) Op{relu, tanh} {
		other := newLabel()
		CMPQ(kind, U8(i+1))
		JNE(other)
		for _, value := range values {
			VMOVAPS(activation(value), value)
		}
		JMP(done)
		Label(string(other))
	}
	Label(string(done))
}

func relu(x Op) Op { return maxF(x, zero()) }

// tanh takes the same steps as portable.Tanh.
func tanh(x Op) Op {
	x = minF(maxF(x, splatF(-4.97)), splatF(4.97))
	s := mulF(x, x)
	horner := func(sum Op, terms ...float32) Op {
		for _, term := range terms {
			sum = addF(mulF(sum, s), splatF(term))
		}
		return sum
	}
	above := horner(addF(s, splatF(378)), 17325, 135135)
	below := horner(addF(mulF(s, splatF(28)), splatF(3150)), 62370, 135135)
	return divF(mulF(above, x), below)
}
