package checkers

import (
	"math/bits"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/simd"
)

// The planes are all that the rules need, so batches are made straight from them.

func load(l *games.Lanes, i int) Position {
	planes, stride := l.Planes, l.Stride
	return Position{men: planes[i] | planes[2*stride+i]<<32, kings: planes[stride+i] | planes[3*stride+i]<<32}
}

// add appends the position after a move. It is Play on a parent that is already turned, where
// square s of the mover's view is bit 63-s of its own pieces and bit 31-s of the opponent's.
func add(l *games.Lanes, turned Position, m games.Move) {
	from, to, taken := uint64(1)<<(63-origin(m)), uint64(1)<<(63-target(m)), uint64(bits.Reverse32(captured(m)))
	crowned := to & (firstRow<<32 | -(turned.kings >> (63 - origin(m)) & 1))
	men, kings := turned.men&^(from|taken)|to&^crowned, turned.kings&^(from|taken)|crowned
	i, planes, stride := l.Len, l.Planes, l.Stride
	planes[i], planes[stride+i], planes[2*stride+i], planes[3*stride+i] = uint64(uint32(men)), uint64(uint32(kings)), men>>32, kings>>32
	l.Moves[i], l.Len = m, i+1
	if (Position{men: men, kings: kings}).blocked() {
		l.Finished = append(l.Finished, i)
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

func expandGo(dst, src *games.Lanes, i int) {
	p := load(src, i)
	moves, turned := p.Moves(dst.Moves[:0]), p.turned()
	dst.Reserve(len(moves))
	for _, m := range moves {
		add(dst, turned, m)
	}
}

// reply plays one move in each position: a capture if there is one, or else the first hint or any
// other step. Most steps are worth much the same, so a second would seldom lower the bound.
func reply(dst, src *games.Lanes, hints []games.Move) {
	dst.Reserve(src.Len)
	var hint games.Move // 0 leads nowhere
	if len(hints) > 0 && captured(hints[0]) == 0 {
		hint = hints[0]
	}
	replyAll(dst, src, hint)
}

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

func replyAllGo(dst, src *games.Lanes, hint games.Move) {
	for i := range src.Len {
		p := load(src, i)
		if m, found := p.oneMove(hint); found {
			dst.Parents[dst.Len] = int32(i)
			add(dst, p.turned(), m)
		}
	}
}

// oneMove returns the first capture, or else the hint or the first step, without listing the rest.
func (p Position) oneMove(hint games.Move) (m games.Move, found bool) {
	own, kings, opposing := p.sides()
	pieces := jumpers(own, kings, opposing)
	if pieces == 0 {
		var buf [48]games.Move
		if moves := p.Moves(buf[:0]); len(moves) > 0 {
			return moves[max(slices.Index(moves, hint), 0)], true
		}
		return 0, false
	}
	from := bits.TrailingZeros32(pieces)
	for m = newMove(from, from); ; {
		open := leaps(target(m), kings>>from&1, opposing&^captured(m), ^(own|opposing)|1<<from)
		if open == 0 {
			return m, true
		}
		m = extended(m, bits.TrailingZeros32(open))
	}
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

func measureLanesGo(rows []float32, src *games.Lanes) {
	for i := range src.Len {
		for f, count := range load(src, i).metrics() {
			rows[f*src.Stride+i] = float32(count)
		}
	}
}
