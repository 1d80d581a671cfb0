package chess

const howToPlay = "Checkmate the king: attack it so that it has no escape. No move may leave your own king attacked. " +
	"A rook moves in straight lines, a bishop diagonally, a queen either way, and a king one square. A knight jumps in an L. " +
	"A pawn steps forward, two squares at first, captures diagonally, and becomes another piece on the last row. " +
	"To castle, move the king two squares. Stalemate, a third repetition, 50 moves with no capture or pawn move, " +
	"and too few pieces to mate are draws."

func prompt(p Position, part int) string {
	switch {
	case part > 0:
		return "Choose where it goes."
	case p.checkers() != 0:
		return "Your king is in check. Choose a piece."
	}
	return "Choose a piece."
}

var ways = [...]string{
	pawn:   "a pawn steps forward to an empty square, and captures diagonally",
	knight: "a knight jumps two squares one way and one across",
	bishop: "a bishop moves diagonally, over empty squares",
	rook:   "a rook moves along a row or a column, over empty squares",
	queen:  "a queen moves in a straight or diagonal line, over empty squares",
	king:   "a king steps one square, or castles with an unmoved rook if it is unmoved too, and the way is empty and not attacked",
}

func refusal(p Position, cells []int) string {
	from := p.cell(cells[0])
	if p.own>>from&1 == 0 {
		return ""
	}
	tried := ^uint64(0)
	if len(cells) > 1 {
		tried = 1 << p.cell(cells[1])
	}
	isInReach := p.unguardedTargets(from)&tried != 0
	switch {
	case isInReach && p.checkers() != 0:
		return "the king is in check, and would stay so"
	case isInReach:
		return "the king would be in check"
	case len(cells) == 1:
		return ""
	case tried&p.own != 0:
		return "a piece cannot take one of its own side"
	}
	return ways[p.kindOn(from)]
}

// unguardedTargets returns where one of the mover's pieces could go if checks did not matter, castling aside.
func (p *Position) unguardedTargets(from int) (targets uint64) {
	piece := uint64(1) << from
	if p.kindOn(from) == king {
		return shape.king[from] &^ p.own
	}
	for _, m := range p.pieceMoves(nil, piece, ^p.own, p.occupied()) {
		targets |= 1 << target(m)
	}
	if p.kindOn(from) == pawn {
		targets |= sides(piece) << 8 & (1 << p.enPassant)
	}
	return targets
}
