package search

import (
	"context"
	"slices"
	"time"

	"github.com/spar/spar/games"
)

// selective is what a selective search has beyond an exact one.
type selective struct {
	history history
	statics [maxPly][]Score // of the children at each ply, in move order
	waiting []Line          // the root's lines that are yet to be searched
	team    *team           // nil with one thread
	without part            // for measuring the margins, and what each part is worth
}

// part is a set of the things that make a search selective.
type part uint8

const (
	probCuts part = 1 << iota
	freeMoves
	historyOrder
	keptTable
	solving
)

func (s *Searcher) uses(p part) bool { return s.selective.without&p == 0 }

// start makes all ready that must not be on a move's clock, and then starts that.
func (s *Searcher) start(c games.Cursor) {
	s.Margins.Measure(c.Game(), s.evaluator)
	s.Table.open(s.options, s.evaluator)
	if !s.uses(keptTable) {
		clear(s.Table.slots)
	}
	s.Table.age++
	s.nodes, s.began = 0, time.Now()
}

// chooseSelectively returns the best move, or the second-best.
func (s *Searcher) chooseSelectively(ctx context.Context, c games.Cursor, second bool) (Line, error) {
	if len(c.Moves()) == 0 {
		return Line{}, errOver
	}
	s.start(c)
	if second {
		a, err := s.searchSelectively(ctx, c, true)
		if err != nil {
			return Line{}, err
		}
		return a.Lines[1], nil
	}
	a, isSolved := s.solveInTime(ctx, c, solveBest)
	if isSolved {
		return a.Lines[0], failure(ctx)
	}
	a, err := s.searchSelectively(ctx, c, false)
	if err != nil {
		return Line{}, err
	}
	return a.Lines[0], nil
}

func (s *Searcher) analyzeSelectively(ctx context.Context, c games.Cursor) (Analysis, error) {
	s.start(c)
	if a, isSolved := s.solveInTime(ctx, c, solveEach); isSolved {
		return a, failure(ctx)
	}
	a, err := s.searchSelectively(ctx, c, true)
	if err != nil {
		return a, err
	}
	return s.analysis(c, a.Depth, a.Lines), nil
}

// searchSelectively returns the moves with the best first. If it is to compare them, it also finds the scores of
// those that come near the best.
func (s *Searcher) searchSelectively(ctx context.Context, c games.Cursor, compares bool) (Analysis, error) {
	ranks, err := s.drawLots(c.Moves())
	if err != nil {
		return Analysis{}, err
	}
	// One ply is free of the limits, so that there is always a move, and a win in one is never missed.
	s.lift()
	s.onePly(c, ranks, 0)
	sortRanks(ranks)
	lines := make([]Line, len(ranks))
	for i, r := range ranks {
		lines[i] = Line{Move: c.Moves()[r.index()], Score: r.score()}
	}
	helpers := s.recruit(ctx, c, lines, compares)
	depth := s.iterate(ctx, c, lines, compares)
	s.nodes += helpers.dismiss()
	return Analysis{Depth: depth, Lines: lines}, failure(ctx)
}

// iterate is iterative deepening. It keeps the lines in order, and returns the last depth that it completed.
func (s *Searcher) iterate(ctx context.Context, c games.Cursor, lines []Line, compares bool) (completed int) {
	s.selective.history.fade()
	s.impose(ctx, ceilDivide(s.options.Nodes, max(s.options.Threads, 1)), s.options.Time)
	defer s.lift()
	watch := func() {
		if s.Watch != nil {
			s.Watch(s.analysis(c, completed, slices.Clone(lines[:1])))
		}
	}
	completed = 1
	for depth := 1; depth <= s.options.Depth; depth++ {
		before := lines[0].Move
		if compares {
			s.compareMoves(c, lines, depth)
		} else {
			s.findBest(c, lines, depth)
		}
		if s.stopped {
			if depth == 1 || lines[0].Move != before {
				watch()
			}
			break
		}
		completed = depth
		watch()
		if outcome, plies, _ := lines[0].Score.Outcome(); outcome != 0 && plies <= depth {
			break
		}
	}
	return completed
}

func ceilDivide(n, parts int) int { return (n + parts - 1) / parts }

// findBest moves the best line to the front. It begins with the last depth's, so a move that has beaten that
// when the search is stopped is the better one, though the depth is unfinished.
func (s *Searcher) findBest(c games.Cursor, lines []Line, depth int) {
	score := s.child(c, lines[0].Move, depth, 0, -infinity, infinity, unknown)
	if s.stopped {
		return
	}
	lines[0].Score = score
	waiting := s.selective.waiting[:0]
	waiting = append(waiting, lines[1:]...)
	_, position := c.Hash()
	for turn := 0; turn < len(waiting) && !s.stopped; turn++ {
		m := waiting[turn].Move
		if turn < len(lines)-1 && s.selective.team.isSearching(position, m, depth) { // come back to it
			waiting = append(waiting, waiting[turn])
			continue
		}
		s.selective.team.claim(position, m, depth)
		s.challenge(c, lines, slices.IndexFunc(lines, func(line Line) bool { return line.Move == m }), depth)
		s.selective.team.release(position, m, depth)
	}
	s.selective.waiting = waiting
}

// challenge moves the line at some place to the front, if it beats the one there.
func (s *Searcher) challenge(c games.Cursor, lines []Line, i, depth int) {
	best, line := lines[0].Score, lines[i]
	line.Score = s.child(c, line.Move, depth, 0, best, best+1, unknown)
	if s.stopped || line.Score <= best {
		return
	}
	score := s.child(c, line.Move, depth, 0, best, infinity, unknown)
	switch {
	case s.stopped:
		line.Certainty = AtLeast
	case score <= best: // a wider window is pruned less, and so has the last word
		return
	default:
		line.Score = score
	}
	copy(lines[1:i+1], lines)
	lines[0] = line
}

// compareMoves scores each line that is near the best, and bounds the others. If it is stopped it leaves them all.
func (s *Searcher) compareMoves(c games.Cursor, lines []Line, depth int) {
	const near = 4 // deviations
	fresh, best := slices.Clone(lines), -infinity
	for i := range fresh {
		alpha := -infinity
		if slack := near * s.Margins.deviation(); best.isEvaluation() && slack > 0 && i > 1 {
			alpha = best.plus(-slack)
		}
		fresh[i].Score, fresh[i].Certainty = s.child(c, fresh[i].Move, depth, 0, alpha, infinity, unknown), Searched
		if fresh[i].Score <= alpha && fresh[i].Score.isEvaluation() {
			fresh[i].Certainty = AtMost
		}
		best = max(best, fresh[i].Score)
	}
	if !s.stopped {
		sortLines(fresh)
		copy(lines, fresh)
	}
}
