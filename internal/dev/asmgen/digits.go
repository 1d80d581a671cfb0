package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func joinDigits() {
	const (
		blockBits = 8  // a block has 256 numbers
		lanes     = 16 // numbers in a register
		registers = 8  // that are filled at a time, which hides the time of a multiplication
	)
	function("joinDigitsAVX2", "func(numbers *uint16, columns *byte, chosen *int, count, base int)", "is joinDigitsGo.")
	numbers, columns, chosen, count := argument("numbers"), argument("columns"), argument("chosen"), argument("count")
	firstLane := XMM()
	VMOVQ(argument("base"), firstLane)
	base := unary(VPBROADCASTW, firstLane)
	countTo(U32(1<<blockBits), lanes*registers, func(first GPVirtual) {
		var held [registers]Op
		for r := range held {
			held[r] = zero()
		}
		countTo(count, 1, func(i GPVirtual) {
			place := copied(Mem{Base: chosen, Index: i, Scale: 8})
			SHLQ(U8(blockBits), place)
			ADDQ(first, place)
			for r, number := range held {
				VPMULLW(base, number, number)
				VPADDW(unary(VPMOVZXBW, at(columns, place).Offset(lanes*r)), number, number)
			}
		})
		for r, number := range held {
			store(number, Mem{Base: numbers, Index: first, Scale: 2, Disp: 2 * lanes * r})
		}
	})
	finish()
}
