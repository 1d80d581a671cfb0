//go:build !purego

package checkers

import (
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/simd"
)

func replyAll(dst, src *games.Lanes, hint games.Move) {
	if !simd.Enabled || src.Len > 64 || len(src.Finished) > 0 {
		replyAllGo(dst, src, hint)
		return
	}
	var squares [3]uint32
	if hint != 0 {
		squares = [3]uint32{1 << origin(hint), 1 << target(hint), uint32(int32(origin(hint)-target(hint)) >> 31)}
	}
	doubtful := replyAVX2(&src.Planes[0], src.Stride, src.Len, &squares, &dst.Planes[0], dst.Stride, (*uint64)(&dst.Moves[0]))
	for ; doubtful != 0; doubtful &= doubtful - 1 {
		if i := bits.TrailingZeros64(doubtful); load(dst, i).blocked() {
			dst.Finished = append(dst.Finished, i)
		}
	}
	dst.OneForEach(src)
}

func measureLanes(rows []float32, src *games.Lanes) {
	if !simd.Enabled || src.Len > 64 {
		measureLanesGo(rows, src)
		return
	}
	for doubtful := measureAVX2(&src.Planes[0], src.Stride, src.Len, &rows[0]); doubtful != 0; doubtful &= doubtful - 1 {
		i := bits.TrailingZeros64(doubtful)
		p := load(src, i)
		rows[src.Stride+i] = float32(p.countMoves() - p.turned().countMoves())
	}
}

func expand(dst, src *games.Lanes, i int) {
	if simd.Enabled {
		dst.Reserve(64)
		dst.Len = stepAVX2(&src.Planes[i], src.Stride, (*uint64)(&stepMoves[0][0]), &dst.Planes[0], dst.Stride, (*uint64)(&dst.Moves[0]))
	}
	if dst.Len == 0 {
		expandGo(dst, src, i)
	}
}
