package chess

import "github.com/spar/spar/games"

// Moves appends the legal moves. None is tried and taken back: checks and pins limit where each
// piece may go.
func (p Position) Moves(buf []games.Move) []games.Move {
	occupied, home := p.occupied(), p.ownKing()
	allowed, checkers := ^p.own, p.attackers(home, occupied)
	if checkers&(checkers-1) != 0 {
		return p.kingMoves(buf, occupied)
	} else if checkers != 0 {
		allowed = checkers | shape.between[home][first(checkers)]
	}

	free, k, lines := p.own&^p.kinds[king], &p.kinds, &shape.lines[home]
	snipers := ((lines[0]|lines[3])&(k[rook]|k[queen]) | (lines[1]|lines[2])&(k[bishop]|k[queen])) &^ p.own
	for ; snipers != 0; snipers &= snipers - 1 {
		path := shape.between[home][first(snipers)]
		if pinned := path & occupied; pinned&p.own != 0 && pinned&(pinned-1) == 0 {
			buf = p.pieceMoves(buf, pinned, allowed&(path|snipers&-snipers), occupied)
			free &^= pinned
		}
	}
	buf = p.pieceMoves(buf, free, allowed, occupied)
	for takers := p.enPassantTakers(); takers != 0; takers &= takers - 1 {
		buf = append(buf, newMove(first(takers), int(p.enPassant), 0))
	}

	safe := func(a, b int) bool { return checkers|p.attackers(a, occupied)|p.attackers(b, occupied) == 0 }
	if p.castling&kingSide != 0 && occupied&shape.between[4][7] == 0 && safe(5, 6) {
		buf = append(buf, newMove(4, 6, 0))
	}
	if p.castling&queenSide != 0 && occupied&shape.between[4][0] == 0 && safe(3, 2) {
		buf = append(buf, newMove(4, 2, 0))
	}
	return p.kingMoves(buf, occupied)
}

// pieceMoves appends the moves of some pieces, the king not among them, to allowed squares.
func (p *Position) pieceMoves(buf []games.Move, pieces, allowed, occupied uint64) []games.Move {
	pawns, prey := pieces&p.kinds[pawn], occupied&allowed
	advanced := pawns << 8 &^ occupied
	buf = pawnMoves(buf, left(pawns)<<8&prey, 7)
	buf = pawnMoves(buf, right(pawns)<<8&prey, 9)
	buf = pawnMoves(buf, advanced&allowed, 8)
	buf = pawnMoves(buf, advanced&rank3<<8&^occupied&allowed, 16)
	for kind := knight; kind < king; kind++ {
		for set := pieces & p.kinds[kind]; set != 0; set &= set - 1 {
			from := first(set)
			for to := reach(kind, from, occupied) & allowed; to != 0; to &= to - 1 {
				buf = append(buf, newMove(from, first(to), 0))
			}
		}
	}
	return buf
}

func pawnMoves(buf []games.Move, targets uint64, step int) []games.Move {
	for ; targets != 0; targets &= targets - 1 {
		if to := first(targets); to < 56 {
			buf = append(buf, newMove(to-step, to, 0))
		} else {
			buf = append(buf, newMove(to-step, to, queen), newMove(to-step, to, rook), newMove(to-step, to, bishop), newMove(to-step, to, knight))
		}
	}
	return buf
}

func (p *Position) kingMoves(buf []games.Move, occupied uint64) []games.Move {
	home := p.ownKing()
	for to := shape.king[home] &^ p.own; to != 0; to &= to - 1 {
		if p.attackers(first(to), occupied&^(1<<home)) == 0 {
			buf = append(buf, newMove(home, first(to), 0))
		}
	}
	return buf
}

// enPassantTakers tries each capture out, since it takes two pawns off a rank at once.
func (p *Position) enPassantTakers() (takers uint64) {
	to := uint64(1) << p.enPassant
	for set := sides(to) >> 8 & p.kinds[pawn] & p.own; set != 0; set &= set - 1 {
		if from := set & -set; p.attackers(p.ownKing(), p.occupied()^from^to>>8|to) == 0 {
			takers |= from
		}
	}
	return takers
}

// over reports that there is no legal move. Nearly always a pawn or the king shows at once that there is.
func (p *Position) over() bool {
	occupied, home := p.occupied(), p.ownKing()
	lines := &shape.lines[home]
	if unpinned := p.kinds[pawn] & p.own &^ (lines[1] | lines[2] | lines[3]); unpinned<<8&^occupied != 0 && p.attackers(home, occupied) == 0 {
		return false
	}
	for to := shape.king[home] &^ p.own; to != 0; to &= to - 1 {
		if p.attackers(first(to), occupied&^(1<<home)) == 0 {
			return false
		}
	}
	var buf [256]games.Move
	return len(p.Moves(buf[:0])) == 0
}
