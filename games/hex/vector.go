package hex

import (
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/bitboard"
)

// Siblings differ in one stone, so what they have in common is found once: the board as the next side sees
// it, and the cells that win.

func (b *board) viewOf(src *games.Lanes, i int) view {
	return view{own: b.FromLane(src, 0, i), opposing: b.FromLane(src, 1, i)}
}

// transposed returns some cells as the other side sees them.
func (b *board) transposed(cells bitboard.Set) (seen bitboard.Set) {
	for cell := range cells.Cells() {
		seen = seen.Or(bitboard.Of(b.Board.Turned[cell]))
	}
	return seen
}

// winning returns the cells at which one more stone would join a side's edges.
func (b *board) winning(own bitboard.Set) bitboard.Set {
	beside := func(edge bitboard.Set) bitboard.Set { return b.AroundHex(b.flood(edge.And(own), own)).Or(edge) }
	return beside(b.firstRow).And(beside(b.lastRow))
}

func (b *board) expand(dst, src *games.Lanes, i int) {
	v := b.viewOf(src, i)
	empty := b.All.Without(v.own.Or(v.opposing))
	dst.Reserve(len(b.Board.Cells))
	moves := empty.AppendMoves(dst.Moves[:0])
	dst.Len = len(moves)
	b.FillLanes(dst, 0, b.transposed(v.opposing))
	b.FillLanes(dst, 1, b.transposed(v.own))
	for child, m := range moves {
		b.AddToLane(dst, 1, child, b.Board.Turned[m])
	}
	for cell := range b.winning(v.own).And(empty).Cells() {
		dst.Finished = append(dst.Finished, slices.Index(moves, games.Move(cell)))
	}
}

// reply plays the first of the hints that is legal. The positions are siblings, so their mover has the same stones in all.
func (b *board) reply(dst, src *games.Lanes, hints []games.Move) {
	if len(src.Finished) > 0 {
		return
	}
	first, last := b.viewOf(src, 0), b.viewOf(src, src.Len-1)
	shared, winning := first.opposing.And(last.opposing), b.winning(first.own)
	dst.Reserve(src.Len)
	for parent := range src.Len {
		empty := b.All.Without(first.own.Or(b.FromLane(src, 1, parent)))
		if hint := slices.IndexFunc(hints, func(m games.Move) bool { return empty.Has(int(m)) }); hint >= 0 {
			dst.Moves[dst.Len], dst.Parents[dst.Len] = hints[hint], int32(parent)
			dst.Len++
		}
	}
	b.FillLanes(dst, 0, b.transposed(shared))
	b.FillLanes(dst, 1, b.transposed(first.own))
	for i, m := range dst.Moves[:dst.Len] {
		b.AddToLane(dst, 0, i, int(src.Moves[dst.Parents[i]]))
		b.AddToLane(dst, 1, i, b.Board.Turned[m])
		if winning.Has(int(m)) {
			dst.Finished = append(dst.Finished, i)
		}
	}
}
