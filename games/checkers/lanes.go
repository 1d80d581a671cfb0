package checkers

import (
	"math/bits"
	"slices"

	"github.com/spar/spar/games"
)

// The planes are all that the rules need, so batches are made straight from them.

func load(l *games.Lanes, i int) Position {
	planes, stride := l.Planes, l.Stride
	return Position{men: planes[i] | planes[2*stride+i]<<32, kings: planes[stride+i] | planes[3*stride+i]<<32}
}

// add appends the position after a move. It is Play on a parent that is already turned, where
// square s of the mover's view is bit 63-s of its own pieces and bit 31-s of the opponent's.
func add(l *games.Lanes, turned Position, m games.Move, taken uint64) Position {
	from, to := uint64(1)<<(63-origin(m)), uint64(1)<<(63-target(m))
	crowned := to & (firstRow<<32 | -(turned.kings >> (63 - origin(m)) & 1))
	men, kings := turned.men&^(from|taken)|to&^crowned, turned.kings&^(from|taken)|crowned
	i, planes, stride := l.Len, l.Planes, l.Stride
	planes[i], planes[stride+i], planes[2*stride+i], planes[3*stride+i] = uint64(uint32(men)), uint64(uint32(kings)), men>>32, kings>>32
	l.Moves[i], l.Len = m, i+1
	return Position{men: men, kings: kings}
}

func addAndJudge(l *games.Lanes, turned Position, m games.Move) {
	if add(l, turned, m, uint64(bits.Reverse32(captured(m)))).blocked() {
		l.Finished = append(l.Finished, l.Len-1)
	}
}

func expand(dst, src *games.Lanes, i int) {
	p := load(src, i)
	turned := p.turned()
	own, kings, opposing := p.sides()
	// One step cannot block a side that has two squares to go to.
	if exits := (upLeft(opposing) | upRight(opposing)) &^ (own | opposing); exits&(exits-1) == 0 || jumpers(own, kings, opposing) != 0 {
		moves := p.Moves(dst.Moves[:0])
		dst.Reserve(len(moves))
		for _, m := range moves {
			addAndJudge(dst, turned, m)
		}
		return
	}
	dst.Reserve(64)
	moves, n := (*[64]games.Move)(dst.Moves), 0
	forward, backward := steps(own, kings, ^(own | opposing))
	for ; forward != 0; forward, n = forward&(forward-1), n+1 {
		moves[n&63] = stepMoves[0][bits.TrailingZeros64(forward)&63]
	}
	for ; backward != 0; backward, n = backward&(backward-1), n+1 {
		moves[n&63] = stepMoves[1][bits.TrailingZeros64(backward)&63]
	}
	dst.Len = n
	stepAll(dst, turned)
}

// stepAllGo fills in the planes after each of the Moves, none of which captures.
func stepAllGo(l *games.Lanes, turned Position) {
	moves := l.Moves[:l.Len]
	l.Len = 0
	for _, m := range moves {
		add(l, turned, m, 0)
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

func replyAllGo(dst, src *games.Lanes, hint games.Move) {
	for i := range src.Len {
		replyIn(dst, src, i, hint)
	}
}

func replyIn(dst, src *games.Lanes, i int, hint games.Move) {
	var buf [48]games.Move
	p := load(src, i)
	if moves := p.Moves(buf[:0]); len(moves) > 0 {
		dst.Parents[dst.Len] = int32(i)
		addAndJudge(dst, p.turned(), moves[max(slices.Index(moves, hint), 0)])
	}
}

func measureLanesGo(rows []float32, src *games.Lanes) {
	for i := range src.Len {
		for f, count := range load(src, i).metrics() {
			rows[f*src.Stride+i] = float32(count)
		}
	}
}
