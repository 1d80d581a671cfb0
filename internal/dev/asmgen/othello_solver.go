package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// replies writes the legal squares of a position in each lane.
func replies(name string) {
	function(name, "func(mine, theirs *uint64, count int, squares *uint64)", "is legalGo for each of count positions.")
	mines, others, results := argument("mine"), argument("theirs"), argument("squares")
	countTo(argument("count"), int(vector().Size())/8, func(i GPVirtual) {
		lanes := func(base Register) Mem { return Mem{Base: base, Index: i, Scale: 8} }
		store(mobility(load(lanes(mines)), load(lanes(others))), lanes(results))
	})
	finish()
}

func prefetch() {
	function("prefetch", "func(entry *uint64)", "has the processor begin to fetch an entry of the solver's table.")
	PREFETCHT0(Mem{Base: argument("entry")})
	RET()
}

// The assembly cannot recurse, so it has a copy of the search for each number of empty squares, with a
// frame of its own.
const lastFew = 5

// frame is where one of those keeps its position and its question.
type frame struct {
	mine, theirs, target, odd, untried, passed Mem
	flipped                                    Mem // for each empty square, the lowest first
}

// finisher writes finishAVX2.
type finisher struct {
	frames       [lastFew + 1]frame
	entries      [lastFew + 1]LabelRef
	rays, tables Register
	nodes        GPVirtual
	first        Mem // the empty squares of the position that was asked about
	yes, no      LabelRef
}

func finishGame() {
	function("finishAVX2", "func(mine, theirs, odd uint64, target int, tables *uint64) (reaches bool, nodes int)",
		"is finishGo for a position with at least two empty squares.")
	f := &finisher{rays: rays(), tables: argument("tables"), nodes: cleared(), first: AllocLocal(8), yes: newLabel(), no: newLabel()}
	for n := 2; n <= lastFew; n++ {
		f.frames[n] = frame{
			mine: AllocLocal(8), theirs: AllocLocal(8), target: AllocLocal(8),
			odd: AllocLocal(8), untried: AllocLocal(8), passed: AllocLocal(8),
		}
		if n > 2 {
			f.frames[n].flipped = AllocLocal(8 * n)
		}
		f.entries[n] = newLabel()
	}
	mine, theirs, odd, target := argument("mine"), argument("theirs"), argument("odd"), argument("target")
	empties := emptyOf(mine, theirs)
	POPCNTQ(empties, empties)
	MOVQ(empties, f.first)
	for n := 2; n <= lastFew; n++ {
		other := newLabel()
		CMPQ(empties, U8(n))
		JNE(other)
		f.frames[n].set(mine, theirs, odd, target)
		JMP(f.entries[n])
		Label(string(other))
	}
	f.search(lastFew, f.yes, f.no)
	for answer, label := range []LabelRef{f.no, f.yes} {
		Label(string(label))
		reaches := GP8()
		MOVB(U8(answer), reaches)
		Store(reaches, Return("reaches"))
		Store(f.nodes, Return("nodes"))
		finish()
	}
}

func (fr frame) set(mine, theirs, odd, target Op) {
	MOVQ(mine, fr.mine)
	MOVQ(theirs, fr.theirs)
	MOVQ(odd, fr.odd)
	MOVQ(target, fr.target)
}

// opposed returns the target that the opponent must reach to keep the mover from its own.
func (fr frame) opposed() GPVirtual {
	target := copied(U32(1))
	SUBQ(fr.target, target)
	return target
}

func emptyOf(mine, theirs Op) GPVirtual {
	empty := copied(mine)
	ORQ(theirs, empty)
	NOTQ(empty)
	return empty
}

// search writes the code for n empty squares, and within it that for fewer. It ends at yes or at no.
func (f *finisher) search(n int, yes, no LabelRef) {
	fr, reached, missed, stuck, over := f.frames[n], newLabel(), newLabel(), newLabel(), newLabel()
	Label(string(f.entries[n]))
	MOVQ(U32(0), fr.passed)
	INCQ(f.nodes)
	again := mark()
	if n == 2 {
		f.lastTwo(fr, reached, missed, stuck)
	} else {
		f.eachMove(n, reached, missed, stuck)
	}

	// A pass swaps the sides in place, and turns the answer round.
	Label(string(stuck))
	XORQ(U8(1), fr.passed)
	JZ(over)
	fr.set(copied(fr.theirs), copied(fr.mine), copied(fr.odd), fr.opposed())
	JMP(again)
	Label(string(over))
	MOVQ(U32(1), fr.passed)
	CMPQ(finalMargin(fr, n), fr.target)
	JL(missed)

	succeeds, fails := newLabel(), newLabel()
	Label(string(reached))
	CMPQ(fr.passed, U8(0))
	JNE(fails)
	Label(string(succeeds))
	f.leave(n, f.yes, yes)
	Label(string(missed))
	CMPQ(fr.passed, U8(0))
	JNE(succeeds)
	Label(string(fails))
	f.leave(n, f.no, no)
}

// leave returns from the routine if this is the position that was asked about, and otherwise to the parent.
func (f *finisher) leave(n int, toCaller, toParent LabelRef) {
	CMPQ(f.first, U8(n))
	JE(toCaller)
	JMP(toParent)
}

// finalMargin gives n empty squares to the winner.
func finalMargin(fr frame, n int) GPVirtual {
	lead := GP64()
	POPCNTQ(fr.mine, lead)
	LEAQ(Mem{Base: lead, Index: lead, Scale: 1, Disp: n - 64}, lead)
	ahead, behind := address(Mem{Base: lead, Disp: n}), address(Mem{Base: lead, Disp: -n})
	TESTQ(lead, lead)
	CMOVQGT(ahead, lead)
	CMOVQLT(behind, lead)
	return lead
}

func (f *finisher) eachMove(n int, reached, missed, stuck LabelRef) {
	const corners, xSquares = 0x8100000000000081, 0x0042000000004200
	fr := f.frames[n]
	squares := f.legal(n)
	MOVQ(squares, fr.untried)
	TESTQ(squares, squares)
	JZ(stuck)

	next, choice := mark(), copied(fr.untried)
	for _, preferred := range []Op{fr.odd, table(corners), table(^uint64(xSquares))} {
		fewer := copied(choice)
		ANDQ(preferred, fewer)
		CMOVQNE(fewer, choice)
	}
	square, disc := GP64(), GP64()
	TZCNTQ(choice, square)
	BLSIQ(choice, disc)
	XORQ(disc, fr.untried)
	odd := copied(Mem{Base: f.tables, Index: square, Scale: 8}) // the square's quarter
	XORQ(fr.odd, odd)
	lower := emptyOf(fr.mine, fr.theirs)
	BZHIQ(square, lower, lower)
	POPCNTQ(lower, lower)
	flipped := copied(fr.flipped.Idx(lower, 8))
	ORQ(fr.mine, disc)
	ORQ(flipped, disc)
	XORQ(fr.theirs, flipped)
	f.frames[n-1].set(flipped, disc, odd, fr.opposed())

	refuted := newLabel()
	f.search(n-1, refuted, reached)
	Label(string(refuted))
	CMPQ(fr.untried, U8(0))
	JNE(next)
	JMP(missed)
}

// legal returns the legal ones of n empty squares. It keeps the flips of each, which with so few is sooner done than a search for moves.
func (f *finisher) legal(n int) GPVirtual {
	fr := f.frames[n]
	empty, squares := emptyOf(fr.mine, fr.theirs), cleared()
	for i := range n {
		square := GP64()
		TZCNTQ(empty, square)
		BLSRQ(empty, empty)
		flipped, more := f.flips(fr, square), copied(squares)
		MOVQ(flipped, fr.flipped.Offset(8*i))
		BTSQ(square, more)
		TESTQ(flipped, flipped)
		CMOVQNE(more, squares)
	}
	return squares
}

// flips returns the discs that a move turns, with a lane for each axis.
func (f *finisher) flips(fr frame, square Register) GPVirtual {
	mine, theirs, row := unary(VPBROADCASTQ, fr.mine), unary(VPBROADCASTQ, fr.theirs), copied(square)
	SHLQ(U8(6), row)
	up, down := load(at(f.rays, row)), load(at(f.rays, row).Offset(32))

	// Upwards, subtracting 1 from the gaps in a run of theirs sets the squares before the first gap.
	gaps := notAnd(theirs, up)
	before := add64(gaps, splat64(1<<64-1))
	isOpen := equal64(notAnd(before, and(mine, up)), zero())
	upwards := notAnd(isOpen, and(notAnd(gaps, before), up))

	// Downwards, the first gap is mine if my discs make a larger number than the empty squares do.
	gaps = notAnd(theirs, down)
	isClosed := variadic(VPCMPGTQ).fold(and(mine, down), notAnd(mine, gaps))
	downwards := and(notAnd(smear(gaps, falling), down), isClosed)
	return union(or(upwards, downwards))
}

// lastTwo tries both squares without a branch, which a processor could not predict.
func (f *finisher) lastTwo(fr frame, reached, missed, stuck LabelRef) {
	const none = -100 // discs, after a move that is illegal
	best := copied(I32(none))
	for turn := range 2 {
		empty, square, last := emptyOf(fr.mine, fr.theirs), GP64(), GP64()
		TZCNTQ(empty, square)
		BLSRQ(empty, empty)
		TZCNTQ(empty, last)
		if turn == 1 {
			square, last = last, square
		}
		flipped, mine := f.flips(fr, square), copied(fr.mine)
		BTSQ(square, mine)
		ORQ(flipped, mine)
		discs := f.lastDiscs(mine, last)
		TESTQ(flipped, flipped)
		CMOVQEQ(best, discs)
		CMPQ(discs, best)
		CMOVQGT(discs, best)
	}
	TESTQ(best, best)
	JS(stuck)
	LEAQ(Mem{Base: best, Index: best, Scale: 1, Disp: -64}, best)
	CMPQ(best, fr.target)
	JGE(reached)
	JMP(missed)
}

// lastDiscs returns my discs at the end, when the opponent is to move on the last square.
func (f *finisher) lastDiscs(mine, square Register) Register {
	const lines, counts = 64 * 8, 64*8 + 64*64 // where lastTables has them
	SHLQ(U8(6), square)
	turned := cleared() // by me in the low byte, and by the opponent in the next
	for axis := range 4 {
		line, index := at(f.tables, square).Offset(lines+16*axis), GP64()
		PEXTQ(line, mine, index)
		ADDQ(line.Offset(8), index)
		MOVWQZX(Mem{Base: f.tables, Index: index, Scale: 2, Disp: counts}, index)
		ADDQ(index, turned)
	}
	discs, byMe := GP64(), GP64()
	POPCNTQ(mine, discs)
	MOVBQZX(turned.As8(), byMe)
	result := address(Mem{Base: discs, Disp: 32}) // if nobody can move, the winner gets the square
	SHRQ(U8(6), result)
	ADDQ(discs, result)
	gained := address(Mem{Base: discs, Index: byMe, Scale: 1, Disp: 1})
	TESTQ(byMe, byMe)
	CMOVQNE(gained, result)
	SHRQ(U8(8), turned)
	SUBQ(turned, discs)
	TESTQ(turned, turned)
	CMOVQNE(discs, result)
	return result
}
