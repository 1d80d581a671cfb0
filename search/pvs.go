package search

import (
	"slices"

	"github.com/spar/spar/games"
)

// maxPly bounds a line, whose forced moves and captures take no depth.
const maxPly = 2 * MaxDepth

// child returns the score of a move for the side that plays it. Its static score is for that side too.
func (s *Searcher) child(c games.Cursor, m games.Move, depth, ply int, alpha, beta, static Score) (score Score) {
	if !s.spend(1) {
		return 0
	}
	mover := c.Turn()
	c.Push(m)
	if c.Turn() == mover {
		score = s.pvs(c, depth-1, ply+1, alpha, beta, static)
	} else {
		score = -s.pvs(c, depth-1, ply+1, -beta, -alpha, -static) // unknown is its own negative
	}
	c.Pop()
	return score
}

// pvs is the selective search's alphaBeta: principal variation search (Marsland and Campbell, 1982).
func (s *Searcher) pvs(c games.Cursor, depth, ply int, alpha, beta, static Score) Score {
	moves := c.Moves()
	switch {
	case len(moves) == 0:
		return finished(c.Result(), c.Turn(), ply)
	case ply == maxPly-1 || depth <= 0 && !s.uses(freeMoves):
		return s.known(c, static)
	case len(moves) == 1 && s.uses(freeMoves): // a forced move takes no depth
		return s.child(c, moves[0], depth+1, ply, alpha, beta, unknown)
	case depth <= 0:
		return s.followCaptures(c, depth, ply, alpha, beta, static)
	}
	isPV := alpha+1 < beta

	// Transposition table. One ply takes less than looking it up would save.
	known := entry{static: unknown}
	if depth > 1 {
		known = s.Table.find(c)
		if score, isSettled := known.settles(ply, alpha, beta); isSettled && !isPV && int(known.depth) >= depth {
			return score
		}
		static = max(static, known.static)
	}

	// ProbCut, in a quiet position off the principal variation.
	if !isPV && alpha.isEvaluation() && !s.Margins.mustCapture(c) && s.uses(probCuts) {
		static = s.known(c, static)
		if score, isCut := s.probCut(c, depth, ply, alpha, static); isCut {
			return score
		}
	}

	// The table's move, or at the last ply the killer, often settles the matter before any other is valued.
	first := int(known.move) - 1
	if depth == 1 && !isPV {
		first = slices.Index(moves, s.killers[ply])
	}
	best := rank(0).with(-infinity)
	if first >= 0 && first < len(moves) {
		best = newRank(0, first).with(s.child(c, moves[first], depth, ply, alpha, beta, unknown))
	}
	if best.score() < beta {
		best = s.searchRest(c, best, known.lock, depth, ply, alpha, beta)
	}
	if s.stopped {
		return 0
	}

	if best.score() > alpha {
		s.killers[ply] = moves[best.index()]
		s.selective.history.credit(c.Turn(), moves[best.index()], depth)
	}
	if depth > 1 && !s.Table.guards(known, depth) {
		known.static, known.depth = static, 0 // its old bounds may contradict the new one
		s.Table.store(known, best, depth, ply, alpha, beta, true)
	}
	return best.score()
}

// known returns the static score, and asks the evaluator if it is unknown.
func (s *Searcher) known(c games.Cursor, static Score) Score {
	if static == unknown {
		return evaluated(s.evaluate(c.Here())[0])
	}
	return static
}

// probCut (Buro, 1995) cuts a search off if a shallower one lies so far outside the null window above alpha
// that the deep one is unlikely to come back.
func (s *Searcher) probCut(c games.Cursor, depth, ply int, alpha, static Score) (Score, bool) {
	margin, isKnown := s.Margins.at(depth)
	if !isKnown {
		return 0, false
	}
	high, low, shallow := (alpha + 1).plus(margin.fall), alpha.plus(-margin.rise), shallowDepth(depth)
	switch {
	case shallow == 0 && static >= high:
		return alpha + 1, true
	case shallow == 0:
		return alpha, static <= low
	case static > alpha:
		return alpha + 1, s.pvs(c, shallow, ply, high-1, high, static) >= high
	}
	return alpha, s.pvs(c, shallow, ply, low, low+1, static) <= low
}

// searchRest searches the moves in order, but for the one that is best so far, and returns the best of all.
func (s *Searcher) searchRest(c games.Cursor, best rank, position uint64, depth, ply int, alpha, beta Score) rank {
	moves, first := c.Moves(), -1
	if best.score() > -infinity {
		first = best.index()
	}
	followsCaptures := c.Game().HasCaptures() && s.uses(freeMoves)
	if depth == 1 && !followsCaptures {
		return max(best, s.bestChild(c, ply))
	}
	ranks, statics := s.orderByHistory(c, ply)
	for turn := 0; turn < len(ranks) && best.score() < beta && !s.stopped; turn++ {
		r := ranks[turn]
		m, static, alpha := moves[r.index()], statics[r.index()], max(alpha, best.score())
		score := static
		switch {
		case r.index() == first:
			continue
		case depth == 1 && static <= alpha && !s.Margins.capturesAreCompulsory: // the opponent can stand pat
		case best.score() == -infinity:
			score = s.child(c, m, depth, ply, alpha, beta, static)
		case turn < len(moves) && s.selective.team.isSearching(position, m, depth): // come back to it
			ranks = append(ranks, r)
			continue
		default:
			s.selective.team.claim(position, m, depth)
			score = s.laterMove(c, m, depth, ply, alpha, beta, static)
			s.selective.team.release(position, m, depth)
		}
		if score > best.score() {
			best = r.with(score)
		}
	}
	return best
}

// laterMove asks, with a null window, whether a move beats alpha before it asks by how much.
func (s *Searcher) laterMove(c games.Cursor, m games.Move, depth, ply int, alpha, beta, static Score) Score {
	score := s.child(c, m, depth, ply, alpha, alpha+1, static)
	if alpha < score && score < beta {
		return s.child(c, m, depth, ply, alpha, beta, static)
	}
	return score
}

// bestChild returns the move whose position has the best static score.
func (s *Searcher) bestChild(c games.Cursor, ply int) rank {
	ranks := unranked(resize(&s.horizon, len(c.Moves())))
	s.onePly(c, ranks, ply)
	return slices.Max(ranks)
}

// followCaptures is quiescence search: past the depth only captures count, and the mover may stand pat
// unless it has no other move.
func (s *Searcher) followCaptures(c games.Cursor, depth, ply int, alpha, beta, static Score) Score {
	moves, best := c.Moves(), -infinity
	if s.Margins.mustCapture(c) && depth > -maxCaptures {
		for i := 0; i < len(moves) && best < beta; i++ {
			best = max(best, s.child(c, moves[i], depth, ply, max(alpha, best), beta, unknown))
		}
		return best
	}
	best = s.known(c, static)
	if best >= beta || depth <= -maxCaptures || !c.Game().HasCaptures() || s.Margins.capturesAreCompulsory {
		return best
	}
	for _, r := range s.orderCaptures(c, ply) {
		if best >= beta || r.score() <= max(alpha, best) { // the opponent can stand pat after the rest
			return max(best, min(r.score(), alpha))
		}
		best = max(best, s.child(c, moves[r.index()], depth, ply, max(alpha, best), beta, r.score()))
	}
	return best
}
