package chess

import "github.com/spar/spar/games"

var ending = games.Ending[Position]{Pieces: 3, Positions: threePieces, Covers: func(p Position) bool { return p.castling == 0 }}

// threePieces yields the legal positions of two kings, alone and with one piece more.
func threePieces(yield func(Position) bool) {
	const lastRanks = 0xff000000000000ff
	offer := func(p Position) bool {
		waiting := p
		waiting.swapSides()
		return waiting.checkers() != 0 || yield(p)
	}
	for squares := range 64 * 64 {
		own, opposing := uint64(1)<<(squares/64), uint64(1)<<(squares%64)
		if own == opposing {
			continue
		}
		kings := Position{own: own, kinds: [6]uint64{king: own | opposing}, number: 1}
		if !offer(kings) {
			return
		}
		for i := range 2 * king * 64 {
			p, piece, kind := kings, uint64(1)<<(i%64), i/64%king
			p.kinds[kind], p.own = piece, own|piece*uint64(i/64/king)
			if piece&(own|opposing) == 0 && p.kinds[pawn]&lastRanks == 0 && !offer(p) {
				return
			}
		}
	}
}

// captures counts a promotion too, which changes the material as much.
func captures(p Position, m games.Move) bool {
	return p.occupied()>>target(m)&1 != 0 || promotion(m) == queen ||
		p.enPassant != 0 && target(m) == int(p.enPassant) && p.kindOn(origin(m)) == pawn
}
