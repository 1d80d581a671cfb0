package othello

import (
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/simd"
)

func legal(mine, theirs uint64) uint64 {
	if simd.Enabled {
		return legalAVX2(mine, theirs)
	}
	return legalGo(mine, theirs)
}

func flips(mine, theirs, disc uint64) uint64 {
	if simd.Enabled {
		return flipsAVX2(mine, theirs, disc)
	}
	return flipsGo(mine, theirs, disc)
}

func vector() games.Vector {
	if !simd.Enabled {
		return games.Vector{}
	}
	return games.Vector{Expand: expand, Reply: reply, Measure: measureLanes}
}

func expand(dst, src *games.Lanes, i int) {
	dst.Reserve(64)
	mine, theirs := src.Planes[i], src.Planes[src.Stride+i]
	var n int
	var doubtful uint64
	planes, moves := &dst.Planes[0], (*uint64)(&dst.Moves[0])
	if simd.Wide {
		n, doubtful = expandAVX512(mine, theirs, planes, dst.Stride, moves)
	} else {
		n, doubtful = expandAVX2(mine, theirs, planes, dst.Stride, moves)
	}
	if n == 0 {
		n, dst.Moves[0] = 1, games.Pass
		dst.Planes[0], dst.Planes[dst.Stride] = theirs, mine
	}
	dst.Len = n
	markFinished(dst, doubtful)
}

// reply plays one move in each position. Each of some sets of squares narrows the choice, unless it
// would leave none. That bounds more moves than the hints alone, which are seldom legal.
// The hints come before all but the corners, since a learned evaluator may prefer any squares.
func reply(dst, src *games.Lanes, hints []games.Move) {
	const besideCorners, twoFromCorners = 0x42c300000000c342, 0x2400810000810024
	if len(src.Finished) > 0 {
		return
	}
	preferred := [6]uint64{0: corners, 4: ^uint64(besideCorners), 5: twoFromCorners}
	for i, hint := range hints[:min(len(hints), 3)] {
		preferred[1+i] = 1 << hint
	}
	dst.Reserve(src.Len)
	var doubtful uint64
	planes, moves := &dst.Planes[0], (*uint64)(&dst.Moves[0])
	if simd.Wide {
		doubtful = replyAVX512(&src.Planes[0], src.Stride, src.Len, &preferred, planes, dst.Stride, moves)
	} else {
		doubtful = replyAVX2(&src.Planes[0], src.Stride, src.Len, &preferred, planes, dst.Stride, moves)
	}
	dst.OneForEach(src)
	markFinished(dst, doubtful)
}

// markFinished looks closely at the positions in which the assembly saw no easy move.
func markFinished(l *games.Lanes, doubtful uint64) {
	for ; doubtful != 0; doubtful &= doubtful - 1 {
		if i := bits.TrailingZeros64(doubtful); stuck(l.Planes[i], l.Planes[l.Stride+i]) {
			l.Finished = append(l.Finished, i)
		}
	}
}

func measureLanes(rows []float32, src *games.Lanes) {
	if simd.Wide {
		measureAVX512(&src.Planes[0], src.Stride, src.Len, &rows[0])
	} else {
		measureAVX2(&src.Planes[0], src.Stride, src.Len, &rows[0])
	}
}
