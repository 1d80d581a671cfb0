package search

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spar/spar/games"
)

// Line is a move with its score for the side that plays it.
type Line struct {
	Move      games.Move
	Score     Score
	Certainty Certainty
	Margin    *int         // the widest that can be forced, if a solver has found it
	Then      []games.Move // best play after it, for the first few lines
}

// Certainty says what a line's score means.
type Certainty uint8

// The certainties.
const (
	Searched Certainty = iota // it is the search's value
	AtMost                    // the search's value is no higher
	AtLeast                   // or no lower
	Solved                    // its outcome is that of perfect play, though its plies need not be
)

// String returns the word for it in JSON.
func (c Certainty) String() string { return [...]string{"exact", "at most", "at least", "solved"}[c] }

// Analysis is what a search found at one depth.
type Analysis struct {
	Depth   int
	Nodes   int // positions made or valued, at all depths so far
	Elapsed time.Duration
	Lines   []Line
	ByBook  bool // the first line's move is from an opening book, whatever its score
}

func sortLines(lines []Line) {
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.Score, a.Score) })
}

// Static returns the score of the current position without looking ahead.
func (s *Searcher) Static(c games.Cursor) Score {
	if len(c.Moves()) == 0 {
		return finished(c.Result(), c.Turn(), 0)
	}
	return evaluated(s.evaluate(c.Here())[0])
}

// Score returns the score of the current position. An exact search goes to its depth, whatever its limits.
func (s *Searcher) Score(ctx context.Context, c games.Cursor) (Score, error) {
	if s.selective != nil && len(c.Moves()) > 0 {
		best, err := s.Best(ctx, c)
		return best.Score, err
	}
	s.impose(ctx, 0, 0)
	defer s.lift()
	return s.alphaBeta(c, s.options.Depth, 0, -infinity, infinity), ctx.Err()
}

// Analyze returns every legal move, the best first and equals in move order.
func (s *Searcher) Analyze(ctx context.Context, c games.Cursor) (a Analysis, err error) {
	if s.selective != nil && len(c.Moves()) > 0 {
		return s.analyzeSelectively(ctx, c)
	}
	err = s.deepen(ctx, func(depth int) Score {
		lines := make([]Line, len(c.Moves()))
		for i, m := range c.Moves() {
			lines[i] = Line{Move: m, Score: s.after(c, m, depth, 0, -infinity, infinity)}
		}
		if s.stopped || len(lines) == 0 {
			return 0
		}
		sortLines(lines)
		a = s.analysis(c, depth, lines)
		if s.Watch != nil {
			s.Watch(a)
		}
		return lines[0].Score
	})
	a.Nodes, a.Elapsed = s.nodes, time.Since(s.began)
	return a, err
}

// analysis adds the principal variation to the first lines, as far as the limits let it.
func (s *Searcher) analysis(c games.Cursor, depth int, lines []Line) Analysis {
	const followed = 3
	for i := range lines[:min(len(lines), followed)] {
		switch {
		case s.selective == nil:
			lines[i].Then = s.follow(c, lines[i].Move, lines[i].Score, depth, 0)
		case lines[i].Certainty != AtMost:
			lines[i].Then = s.lineInTable(c, lines[i].Move, depth)
		}
	}
	return Analysis{Depth: depth, Nodes: s.nodes, Elapsed: time.Since(s.began), Lines: lines}
}

// follow returns moves after m that keep its score, each found by a search that the table makes quick.
func (s *Searcher) follow(c games.Cursor, m games.Move, score Score, depth, ply int) []games.Move {
	mover := c.Turn()
	c.Push(m)
	defer c.Pop()
	if c.Turn() != mover {
		score = -score
	}
	if depth == 1 || len(c.Moves()) == 0 {
		return nil
	}
	for _, r := range s.order(c, ply+1) {
		next := c.Moves()[r.index()]
		if s.after(c, next, depth-1, ply+1, score-1, score) >= score && !s.stopped {
			return append([]games.Move{next}, s.follow(c, next, score, depth-1, ply+1)...)
		}
	}
	return nil
}

// lineInTable returns the moves after m that the table has as the best.
func (s *Searcher) lineInTable(c games.Cursor, m games.Move, depth int) []games.Move {
	c.Push(m)
	defer c.Pop()
	moves, place := c.Moves(), int(s.Table.find(c).move)
	if len(moves) == 1 {
		place = 1
	}
	if depth == 1 || place == 0 || place > len(moves) {
		return nil
	}
	return append([]games.Move{moves[place-1]}, s.lineInTable(c, moves[place-1], depth-1)...)
}
