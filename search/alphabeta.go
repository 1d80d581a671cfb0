package search

import (
	"slices"

	"github.com/spar/spar/games"
)

// maxCaptures is the most plies that quiescence adds.
const maxCaptures = 16

// after returns the score of a move for the side that plays it.
func (s *Searcher) after(c games.Cursor, m games.Move, depth, ply int, alpha, beta Score) (score Score) {
	if !s.spend(1) {
		return 0
	}
	mover := c.Turn()
	c.Push(m)
	if c.Turn() == mover {
		score = s.alphaBeta(c, depth-1, ply+1, alpha, beta)
	} else {
		score = -s.alphaBeta(c, depth-1, ply+1, -beta, -alpha)
	}
	c.Pop()
	return score
}

// scout is principal variation search: it is after, but unless the move is the first it begins by asking only whether it beats alpha.
func (s *Searcher) scout(c games.Cursor, m games.Move, depth, ply int, alpha, beta Score, first bool) Score {
	if !first && !s.unsorted && depth > 3 && alpha+1 < beta {
		score := s.after(c, m, depth, ply, alpha, alpha+1)
		if score <= alpha || score >= beta {
			return score
		}
		alpha = score - 1
	}
	return s.after(c, m, depth, ply, alpha, beta)
}

// alphaBeta returns the score for the side to move. At alpha or below it is only an upper bound,
// and at beta or above only a lower one.
func (s *Searcher) alphaBeta(c games.Cursor, depth, ply int, alpha, beta Score) Score {
	moves := c.Moves()
	switch {
	case len(moves) == 0:
		return finished(c.Result(), c.Turn(), ply)
	case depth <= 0 && s.options.Quiescence:
		return s.quiesce(c, depth, ply, alpha, beta)
	case depth == 0:
		return evaluated(s.evaluate(c.Here())[0])
	case depth <= s.batchedPlies():
		return s.nearLeaves(c, depth, ply, alpha, beta)
	}

	// Transposition table. An entry settles the score only if it is of this very depth, and no draw rule
	// could tell its way here from ours. So the table never changes a result.
	known := s.Table.find(c)
	pathIndependent := s.Table.slots != nil && c.PathIndependent(depth+s.options.extraPlies())
	if score, isSettled := known.settles(ply, alpha, beta); isSettled && pathIndependent && int(known.depth) == depth {
		return score
	}
	best := s.searchMoves(c, int(known.move)-1, depth, ply, alpha, beta)
	if !s.stopped {
		s.Table.store(known, best, depth, ply, alpha, beta, pathIndependent)
	}
	return best.score()
}

// searchMoves begins with the move that was best here before, or else with the killer: the last to refute
// one at this ply. Either often settles the matter, and then the rest need no ordering.
func (s *Searcher) searchMoves(c games.Cursor, first, depth, ply int, alpha, beta Score) rank {
	moves, best := c.Moves(), rank(0).with(-infinity)
	if s.killers == nil {
		s.killers = make([]games.Move, maxPly)
	}
	if first < 0 && !s.unsorted {
		first = slices.Index(moves, s.killers[ply])
	}
	if first >= 0 {
		best = newRank(0, first).with(s.after(c, moves[first], depth, ply, alpha, beta))
	}
	if best.score() < beta {
		for _, r := range s.order(c, ply) {
			if r.index() == first || best.score() >= beta {
				continue
			}
			score := s.scout(c, moves[r.index()], depth, ply, max(alpha, best.score()), beta, best.score() == -infinity)
			if score > best.score() {
				best = r.with(score)
			}
		}
	}
	if best.score() >= beta {
		s.killers[ply] = moves[best.index()]
	}
	return best
}

// quiesce searches captures alone. The mover may stand pat, unless it has no other move.
func (s *Searcher) quiesce(c games.Cursor, depth, ply int, alpha, beta Score) Score {
	moves, best := c.Moves(), -infinity
	if depth == -maxCaptures || slices.ContainsFunc(moves, func(m games.Move) bool { return !c.Captures(m) }) {
		best = evaluated(s.evaluate(c.Here())[0])
	}
	if best >= beta || depth == -maxCaptures || !slices.ContainsFunc(moves, c.Captures) || s.stopped {
		return best
	}
	for _, r := range s.order(c, ply) {
		if m := moves[r.index()]; best < beta && c.Captures(m) {
			best = max(best, s.after(c, m, depth, ply, max(alpha, best), beta))
		}
	}
	return best
}
