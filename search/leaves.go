package search

import (
	"math"

	"github.com/spar/spar/games"
)

// The last two plies are searched in batches. Any one reply to a move is an upper bound on what the
// move is worth, and the replies that refuted other moves usually give a tight one. So all moves
// are probed with those at once, and only a move whose bound is highest has all its replies tried.

// batchedPlies returns how many of the last plies are searched in batches.
func (s *Searcher) batchedPlies() int {
	switch {
	case s.options.Quiescence || s.unsorted:
		return 0
	case s.options.Nodes > 0: // vector code probes with other replies, so the limit would fall elsewhere on each machine
		return 1
	}
	return 2
}

// nearLeaves is alphaBeta for a depth of 1 or 2.
func (s *Searcher) nearLeaves(c games.Cursor, depth, ply int, alpha, beta Score) Score {
	ranks := unranked(resize(&s.horizon, len(c.Moves())))
	if depth == 1 {
		s.onePly(c, ranks, ply)
	} else {
		s.probe(c, ranks, ply)
	}
	return s.highest(c, ranks, ply, alpha, beta).score()
}

// onePly gives each move the exact score of the position that it leads to.
func (s *Searcher) onePly(c games.Cursor, ranks []rank, ply int) {
	children := c.Children()
	values := s.evaluate(children)
	for i, value := range values {
		ranks[i] = ranks[i].with(-evaluated(value)) | exact
	}
	for _, e := range children.Exceptions() {
		ranks[e.Index] = ranks[e.Index].with(-exceptional(children, e, values, ply+1))
	}
}

// probe gives each move an upper bound on its score two plies on.
func (s *Searcher) probe(c games.Cursor, ranks []rank, ply int) {
	children := c.Children()
	mover := children.Turn().Other()
	for _, e := range children.Exceptions() {
		var score Score
		if e.Over {
			score = finished(e.Result, mover, ply+1)
		} else { // the mover goes again, so no reply bounds its score
			score, _ = s.lowest(c.Grandchildren(e.Index), ply+2)
			score = -score
		}
		ranks[e.Index] = ranks[e.Index].with(score) | exact
	}

	s.bound(c, ranks, s.refutations[mover].hints(c.History()), ply)
}

// wide is the number of moves past which it pays to probe again with each new refutation. With thousands of
// moves, the first hints leave hundreds that would each have all their replies tried.
const wide = 64

// bound lowers each move's rank to its score after any of some replies.
func (s *Searcher) bound(c games.Cursor, ranks []rank, hints []games.Move, ply int) {
	replies := c.Replies(hints)
	values, parents, exceptions := s.evaluate(replies), replies.Parents(), replies.Exceptions()
	if len(exceptions) == 0 && replies.IsOneForEach() {
		lower(ranks, values)
		return
	}
	for i := range parents {
		score := evaluated(values[i])
		if len(exceptions) > 0 && exceptions[0].Index == i {
			score, exceptions = exceptional(replies, exceptions[0], values, ply+2), exceptions[1:]
		}
		ranks[parents[i]] = min(ranks[parents[i]], ranks[parents[i]].with(score))
	}
}

// highest makes bounds exact, from the top, until the highest rank is exact or outside the window.
func (s *Searcher) highest(c games.Cursor, ranks []rank, ply int, alpha, beta Score) rank {
	top := highestBelow(ranks, math.MaxInt64)
	for top&exact == 0 && top.score() > alpha {
		i := top.index()
		replies := c.Grandchildren(i)
		score, best := s.lowest(replies, ply+2)
		s.refutations[replies.Turn()].promote(replies.Moves()[best])
		settled := top.with(score) | exact
		if score >= beta || score == top.score() { // which no other bound can pass
			ranks[i] = settled
			return settled
		}
		top = max(settled, highestBelow(ranks, top)) // before the store, which a vector's load would wait for
		ranks[i] = settled
		if len(ranks) > wide && replies.Len() > wide {
			s.newHint[0] = replies.Moves()[best]
			s.bound(c, ranks, s.newHint[:], ply)
			top = highestBelow(ranks, math.MaxInt64)
		}
	}
	return top
}

// lowest returns the lowest score in a batch for the batch's Turn, and where it is.
func (s *Searcher) lowest(b *games.Batch, ply int) (Score, int) {
	values, exceptions := s.evaluate(b), b.Exceptions()
	if len(exceptions) == 0 {
		i := lowest(values)
		return evaluated(values[i]), i
	}
	low := int64(math.MaxInt64)
	for i, value := range values {
		score := evaluated(value)
		if len(exceptions) > 0 && exceptions[0].Index == i {
			score, exceptions = exceptional(b, exceptions[0], values, ply), exceptions[1:]
		}
		low = min(low, int64(score)<<32|int64(i))
	}
	return Score(low >> 32), int(int32(low))
}

// exceptional returns the score, for the batch's Turn, of a position in which that side is not to move.
func exceptional(b *games.Batch, e games.Exception, values []float32, ply int) Score {
	if e.Over {
		return finished(e.Result, b.Turn(), ply)
	}
	return -evaluated(values[e.Index])
}

func (s *Searcher) evaluate(b *games.Batch) []float32 {
	values := resize(&s.values, b.Stride())
	if !s.spend(b.Len()) {
		clear(values)
	} else if b.Len() > 0 {
		s.evaluator.Evaluate(b, values)
	}
	return values[:b.Len()]
}
