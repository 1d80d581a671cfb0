//go:build !purego

package othello

import (
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/simd"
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
	n, doubtful := expandAVX2(mine, theirs, &dst.Planes[0], dst.Stride, (*uint64)(&dst.Moves[0]))
	if n == 0 {
		n, dst.Moves[0] = 1, games.Pass
		dst.Planes[0], dst.Planes[dst.Stride] = theirs, mine
	}
	dst.Len = n
	markFinished(dst, 0, doubtful)
}

func reply(dst, src *games.Lanes, hints []games.Move) {
	dst.Reserve(len(hints)*src.Len + 4) // the assembly stores four lanes at a time
	for _, hint := range hints {
		if hint >= 64 {
			continue
		}
		at := dst.Len
		n, doubtful := replyAVX2(&src.Planes[0], src.Stride, src.Len, uint64(hint),
			&dst.Planes[at], dst.Stride, (*uint64)(&dst.Moves[at]), &dst.Parents[at])
		dst.Len += n
		markFinished(dst, at, doubtful)
	}
}

// markFinished looks closely at the positions in which the assembly saw no easy move. Bit 0 of
// doubtful is position first.
func markFinished(l *games.Lanes, first int, doubtful uint64) {
	for ; doubtful != 0; doubtful &= doubtful - 1 {
		if i := first + bits.TrailingZeros64(doubtful); stuck(l.Planes[i], l.Planes[l.Stride+i]) {
			l.Finished = append(l.Finished, i)
		}
	}
}

func measureLanes(rows []float32, src *games.Lanes) {
	measureAVX2(&src.Planes[0], src.Stride, src.Len, &rows[0])
}
