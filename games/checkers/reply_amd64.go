//go:build !purego

package checkers

import (
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/simd"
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
	for i := range dst.Parents[:src.Len] {
		dst.Parents[i] = int32(i)
	}
	for ; doubtful != 0; doubtful &= doubtful - 1 {
		dst.Len = bits.TrailingZeros64(doubtful)
		replyIn(dst, src, dst.Len, hint)
	}
	dst.Len = src.Len
}
