package main

import (
	"fmt"
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These helpers let vector code be written as expressions. Each returns a new register. The first
// operand must be a register, and the others may be in memory.

// wide makes the helpers write AVX-512 on registers of twice the width.
var wide bool

func vector() VecVirtual {
	if wide {
		return ZMM()
	}
	return YMM()
}

type binary func(mxy, xy, dst Op)

func (instruction binary) fold(a Op, rest ...Op) Op {
	for _, b := range rest {
		result := vector()
		instruction(b, a, result)
		a = result
	}
	return a
}

// variadic adapts an instruction that also has AVX-512 forms.
func variadic(instruction func(...Op)) binary {
	return func(mxy, xy, dst Op) { instruction(mxy, xy, dst) }
}

// either is an instruction that has another name in AVX-512.
func either(narrow binary, broad func(...Op)) binary {
	return func(mxy, xy, dst Op) {
		if wide {
			broad(mxy, xy, dst)
		} else {
			narrow(mxy, xy, dst)
		}
	}
}

// orAndTable is the truth table of a | b&c.
const orAndTable = U8(0xf8)

// orAnd returns a | b&c. It may overwrite a.
func orAnd(a, b, c Op) Op {
	if !wide {
		return or(a, and(b, c))
	}
	VPTERNLOGQ(orAndTable, c, b, a)
	return a
}

var (
	and     = either(VPAND, VPANDQ).fold
	or      = either(VPOR, VPORQ).fold
	xor     = either(VPXOR, VPXORQ).fold
	notAnd  = either(VPANDN, VPANDNQ).fold // ^a & b
	add64   = variadic(VPADDQ).fold
	sub64   = variadic(VPSUBQ).fold
	equal64 = variadic(VPCMPEQQ).fold
	addF    = variadic(VADDPS).fold
	mulF    = variadic(VMULPS).fold
	divF    = variadic(VDIVPS).fold
	minF    = variadic(VMINPS).fold
	maxF    = variadic(VMAXPS).fold
)

func unary(instruction func(...Op), operands ...Op) Op {
	result := vector()
	instruction(append(operands, result)...)
	return result
}

func load(m Op) Op {
	if wide {
		return unary(VMOVDQU64, m)
	}
	result := YMM()
	VMOVDQU(m, result)
	return result
}

func store(value Op, m Mem) {
	if wide {
		VMOVDQU64(value, m)
	} else {
		VMOVDQU(value, m)
	}
}

func zero() Op {
	result := vector()
	either(VPXOR, VPXORQ)(result, result, result)
	return result
}

// broadcast64 copies a general register to all lanes.
func broadcast64(r Op) Op {
	if wide {
		return unary(VPBROADCASTQ, r)
	}
	x := XMM()
	VMOVQ(r, x)
	return unary(VPBROADCASTQ, x)
}

var constants = map[string]Mem{}

// table returns read-only memory that holds the given words.
func table(words ...uint64) Mem {
	key := fmt.Sprint(words)
	if _, ok := constants[key]; !ok {
		constants[key] = GLOBL(fmt.Sprintf("constant%d", len(constants)), RODATA|NOPTR)
		for i, word := range words {
			DATA(8*i, U64(word))
		}
	}
	return constants[key]
}

// tiled returns a register's worth of memory that repeats some words.
func tiled(words ...uint64) Mem {
	return table(slices.Repeat(words, int(vector().Size())/8/len(words))...)
}

func splat64(word uint64) Mem { return tiled(word) }
func splat32(word uint32) Mem { return splat64(uint64(word)<<32 | uint64(word)) }
func splatF(x float32) Mem    { return splat32(math.Float32bits(x)) }

// address returns a register that points at m.
func address(m Mem) Register {
	r := GP64()
	LEAQ(m, r)
	return r
}

func argument(name string) Register { return Load(Param(name), GP64()) }

func cleared() GPVirtual {
	r := GP64()
	XORQ(r, r)
	return r
}

func copied(from Op) GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

// function starts a routine whose pointer arguments do not escape.
func function(name, signature, doc string) {
	TEXT(name, NOSPLIT, signature)
	Doc(name + " " + doc)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

var labels int

func newLabel() LabelRef {
	labels++
	return LabelRef(fmt.Sprintf("label%d", labels))
}

// mark puts a new label here.
func mark() LabelRef {
	l := newLabel()
	Label(string(l))
	return l
}

// countTo runs body with i = 0, step, 2*step … while i < n, and at least once.
func countTo(n Op, step int, body func(i GPVirtual)) {
	i := cleared()
	again := mark()
	body(i)
	ADDQ(U32(step), i)
	CMPQ(i, n)
	JL(again)
}
