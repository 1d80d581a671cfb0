package othello

import (
	"math"
	"math/bits"
)

// options are the moves of a position, as rows for vector code.
type options struct {
	count      int
	planes     [2][mostMoves]uint64 // of the position after each
	squares    [mostMoves]uint64
	replies    [mostMoves]uint64
	priorities [mostMoves]int32 // with the option's place in the lowest bits
}

// mostMoves is more than a position has, even one that no game leads to.
const mostMoves = 64

func (o *options) listGo(mine, theirs uint64) {
	o.count = 0
	for squares := legal(mine, theirs); squares != 0; squares &= squares - 1 {
		i, disc := o.count, squares&-squares
		gained := disc | flips(mine, theirs, disc)
		o.planes[0][i], o.planes[1][i] = theirs&^gained, mine|gained
		o.squares[i], o.replies[i] = uint64(bits.TrailingZeros64(disc)), legal(theirs&^gained, mine|gained)
		o.count++
	}
}

// takeBest returns the place of the option of the highest priority, and passes it over from then on.
func (o *options) takeBest() int {
	best := int32(math.MinInt32)
	for _, priority := range o.priorities[:o.count] {
		best = max(best, priority)
	}
	i := int(best & (mostMoves - 1))
	o.priorities[i] = math.MinInt32
	return i
}

// weigh says how soon the solver should try each move. Fastest first: one that leaves few replies is soon
// searched. Further from the end it pays to ask which moves are also good.
func (s *solver) weigh(o *options, empty uint64) {
	const (
		edgesFrom   = 10 // empty squares
		guessedFrom = 14
		deepest     = 5 // guess, past which it takes more nodes than it saves
	)
	odd, left := oddQuarters(empty), bits.OnesCount64(empty)
	for i := range o.count {
		mine, theirs, disc := o.planes[0][i], o.planes[1][i], uint64(1)<<o.squares[i]
		priority := -16*weighed(o.replies[i]) + 4*bits.OnesCount64(disc&odd) + 4*bits.OnesCount64(disc&corners)
		if left >= edgesFrom {
			priority += 4*bits.OnesCount64(anchored(theirs)) - 2*weighed(around(theirs)&empty&^disc)
		}
		if left >= guessedFrom && o.count > 1 {
			priority -= s.guess(mine, theirs, min((left-guessedFrom)/2, deepest), -1<<16, 1<<16)
		}
		o.priorities[i] = int32(priority*mostMoves + i)
	}
}

// weighed counts squares, and corners twice.
func weighed(squares uint64) int {
	return bits.OnesCount64(squares) + bits.OnesCount64(squares&corners)
}

// estimate is about eight times the final margin of a mover with some legal squares. Its weights follow a regression on solved positions.
func estimate(mine, theirs, squares uint64) int {
	lead := func(a, b uint64) int { return bits.OnesCount64(a) - bits.OnesCount64(b) }
	empty, replies := ^(mine | theirs), legal(theirs, mine)
	frontier, risky := around(empty), around(empty&corners)&xSquares
	mobility := 12*lead(squares, replies) + 32*lead(squares&corners, replies&corners) - 9*lead(mine&frontier, theirs&frontier)
	edges := 52*lead(mine&corners, theirs&corners) + 9*lead(anchored(mine), anchored(theirs)) - 12*lead(mine&risky, theirs&risky)
	return mobility + edges
}

// guess is a shallow search on the estimate.
func (s *solver) guess(mine, theirs uint64, depth, alpha, beta int) int {
	s.nodes++
	squares := legal(mine, theirs)
	if depth == 0 || squares == 0 {
		return estimate(mine, theirs, squares)
	}
	best := -1 << 16
	for _, some := range [2]uint64{squares & corners, squares &^ corners} {
		for ; some != 0 && best < beta; some &= some - 1 {
			gained := some&-some | flips(mine, theirs, some&-some)
			best = max(best, -s.guess(theirs&^gained, mine|gained, depth-1, -beta, -max(alpha, best)))
		}
	}
	return best
}

// stable returns discs that can never be flipped: on each line they are at the rim, or beside another
// such, or the line is full.
func stable(discs, others uint64) (safe uint64) {
	const rim, ends, rows = 0xff818181818181ff, 0x8181818181818181, 0xff000000000000ff
	var closed [4]uint64
	for i, axis := range &axes {
		rising, falling := runs(^(discs | others), axis.crossable, axis.step) // the squares in line with an empty one
		closed[i] = ^(rising | falling) | [4]uint64{ends, rim, rows, rim}[i]
	}
	for before := uint64(1); safe != before; {
		before, safe = safe, discs
		for i, axis := range &axes {
			safe &= closed[i] | before<<axis.step | before>>axis.step
		}
	}
	return safe
}
