package search

import (
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// ranksAt returns the buffer of a ply, with some length.
func (s *Searcher) ranksAt(ply, length int) []rank {
	for len(s.orders) <= ply {
		s.orders = append(s.orders, nil)
	}
	return resize(&s.orders[ply], length)
}

// unranked gives each move a rank that has no score yet.
func unranked(ranks []rank) []rank {
	for i := range ranks {
		ranks[i] = newRank(0, i)
	}
	return ranks
}

// sortRanks puts the highest first.
func sortRanks(ranks []rank) {
	slices.Sort(ranks)
	slices.Reverse(ranks)
}

// order ranks the moves by the positions that they lead to.
func (s *Searcher) order(c games.Cursor, ply int) []rank {
	ranks := unranked(s.ranksAt(ply, len(c.Moves())))
	if s.unsorted || len(ranks) == 1 {
		return ranks
	}
	s.onePly(c, ranks, ply)
	sortRanks(ranks)
	return ranks
}

// orderByHistory is order with a bonus for the moves that have been good elsewhere. It also returns the static
// score of each move, in move order.
func (s *Searcher) orderByHistory(c games.Cursor, ply int) ([]rank, []Score) {
	const (
		deviations = 1    // the bonus of the move with most credit
		least      = 1e-3 // likewise, to break the ties of an evaluator that does not vary
	)
	moves, credits := c.Moves(), &s.selective.history[c.Turn()]
	ranks, statics := unranked(s.ranksAt(ply, len(moves))), resize(&s.selective.statics[ply], len(moves))
	s.onePly(c, ranks, ply)
	most := int32(1)
	for i, m := range moves {
		statics[i], most = ranks[i].score(), max(most, credits[creditPlace(m)])
	}
	perCredit := max(deviations*s.Margins.deviation(), least) / float32(most)
	for i := 0; s.uses(historyOrder) && i < len(moves); i++ {
		ranks[i] = ranks[i].with(statics[i].plus(float32(perCredit * float32(credits[creditPlace(moves[i])]))))
	}
	sortRanks(ranks)
	return ranks, statics
}

// orderCaptures ranks the captures alone. They are few, so it values them one at a time.
func (s *Searcher) orderCaptures(c games.Cursor, ply int) []rank {
	moves, mover := c.Moves(), c.Turn()
	ranks := s.ranksAt(ply, len(moves))[:0]
	for i, m := range moves {
		if !c.Captures(m) {
			continue
		}
		c.Push(m)
		score := s.Static(c).later(ply + 1)
		if c.Turn() != mover {
			score = -score
		}
		c.Pop()
		ranks = append(ranks, newRank(0, i).with(score))
	}
	sortRanks(ranks)
	return ranks
}

// history is the history heuristic (Schaeffer, 1989): each side's credit for each move, from the positions in
// which it was best. Moves share places by their hash.
type history [2][1 << creditBits]int32

const creditBits = 10

func creditPlace(m games.Move) uint64 { return random.Mix(0, uint64(m)) >> (64 - creditBits) }

func (h *history) credit(side games.Side, m games.Move, depth int) {
	const most = 1 << 30
	credit := &h[side][creditPlace(m)]
	*credit = min(*credit+int32(depth*depth), most)
}

// fade makes the last move's search count for less than the next one's.
func (h *history) fade() {
	for side := range h {
		for place := range h[side] {
			h[side][place] /= 4
		}
	}
}
