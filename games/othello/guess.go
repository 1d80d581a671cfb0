package othello

import "math/bits"

// merit says how soon the solver should try a move. One that leaves few replies is soon searched.
func (s *solver) merit(o option, left int) int32 {
	replies, empty := legal(o.mine, o.theirs), ^(o.mine | o.theirs)
	merit := -16*weighed(replies) - 2*weighed(around(o.theirs)&empty) + 4*bits.OnesCount64(anchored(o.theirs))
	if left >= 14 {
		merit -= s.guess(o.mine, o.theirs, min((left-14)/2, 5), -1<<16, 1<<16)
	}
	return int32(merit)
}

// weighed counts squares, and corners twice.
func weighed(squares uint64) int {
	return bits.OnesCount64(squares) + bits.OnesCount64(squares&corners)
}

// guess is a shallow search on mobility and the edges.
func (s *solver) guess(mine, theirs uint64, depth, alpha, beta int) int {
	s.nodes++
	squares := legal(mine, theirs)
	if depth == 0 || squares == 0 {
		empty := ^(mine | theirs)
		risky := around(empty&corners) & xSquares
		lead := func(a, b uint64) int { return bits.OnesCount64(a) - bits.OnesCount64(b) }
		return 10*(weighed(squares)-weighed(legal(theirs, mine))) + 3*lead(around(theirs)&empty, around(mine)&empty) +
			16*lead(mine&corners, theirs&corners) + 8*lead(anchored(mine), anchored(theirs)) - 16*lead(mine&risky, theirs&risky)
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
