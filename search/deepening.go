package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spar/spar/games"
)

// deepen calls search with ever greater depths, up to the searcher's own or one of its limits.
// Search returns the score, and must not use what it found if it was stopped.
func (s *Searcher) deepen(ctx context.Context, search func(depth int) Score) error {
	o := s.options
	s.nodes, s.began = 0, time.Now()
	if o.Depth >= tableDepth && !s.unsorted {
		s.table.open(o)
	}
	step, gradual := 2, o.limited() || s.Watch != nil
	if gradual {
		step = 1
	}
	first := 1 + (o.Depth-1)%step
	if s.unsorted {
		first = o.Depth
	}
	// One ply without quiescence is free of the limits, so that there is always a move.
	onePly := func() Score {
		s.lift()
		s.options.Quiescence = false
		defer func() { s.options.Quiescence = o.Quiescence }()
		return search(1)
	}
	answered := gradual && !s.unsorted
	if answered && o.Quiescence {
		onePly()
	}
	for depth := first; depth <= o.Depth && !s.stopped; depth += step {
		var score Score
		if depth == 1 && !o.Quiescence {
			score = onePly()
		} else {
			s.impose(ctx, o.Nodes, o.Time)
			score = search(depth)
		}
		answered = answered || !s.stopped
		// With a limit there is no call to look past the end of the game.
		if outcome, plies, _ := score.Outcome(); gradual && o.Depth == MaxDepth && outcome != 0 && plies <= depth {
			break
		}
	}
	if !answered {
		onePly()
	}
	s.lift()
	if errors.Is(context.Cause(ctx), ErrStop) {
		return nil
	}
	return ctx.Err()
}

func (s *Searcher) deepMove(ctx context.Context, c games.Cursor, ranks []rank, second bool) (rank, error) {
	var chosen rank
	err := s.deepen(ctx, func(depth int) Score {
		wanted := s.deepRoot(c, ranks, depth, second)
		if s.stopped {
			return 0
		}
		chosen = wanted
		if s.Watch != nil {
			s.Watch(s.analysis(c, depth, []Line{{Move: c.Moves()[chosen.index()], Score: chosen.score()}}))
		}
		return chosen.score()
	})
	return chosen, err
}

// deepRoot returns the best or second-best rank, and sorts the ranks for the next depth. A move is
// searched only as far as it takes to show that it cannot be among those.
func (s *Searcher) deepRoot(c games.Cursor, ranks []rank, depth int, second bool) rank {
	const none = -infinity + 1
	best := rank(0).with(none)
	wanted := best
	for i, r := range ranks {
		alpha := wanted.score()
		if r.with(alpha) > wanted {
			alpha-- // it would win a tie
		}
		ranks[i] = r.with(s.scout(c, c.Moves()[r.index()], depth, 0, alpha, infinity, wanted.score() == none))
		if second {
			wanted = max(wanted, min(best, ranks[i]))
			best = max(best, ranks[i])
		} else {
			wanted = max(wanted, ranks[i])
		}
	}
	sortRanks(ranks)
	return wanted
}

func sortRanks(ranks []rank) {
	slices.SortFunc(ranks, func(a, b rank) int { return cmp.Compare(b, a) })
}

// Line is a move with its exact score for the side that plays it.
type Line struct {
	Move  games.Move
	Score Score
	Then  []games.Move // best play after it, for the first few lines
}

// Analysis is what a search found at one depth.
type Analysis struct {
	Depth   int
	Nodes   int // positions made or valued, at all depths so far
	Elapsed time.Duration
	Lines   []Line
}

// Static returns the score of the current position without looking ahead.
func (s *Searcher) Static(c games.Cursor) Score {
	if len(c.Moves()) == 0 {
		return finished(c.Result(), c.Turn(), 0)
	}
	return evaluated(s.evaluate(c.Here())[0])
}

// Score returns the score of the current position at the searcher's depth, whatever its limits.
func (s *Searcher) Score(ctx context.Context, c games.Cursor) (Score, error) {
	s.impose(ctx, 0, 0)
	defer s.lift()
	return s.alphaBeta(c, s.options.Depth, 0, -infinity, infinity), ctx.Err()
}

// Analyze returns every legal move, the best first and equals in move order.
func (s *Searcher) Analyze(ctx context.Context, c games.Cursor) (a Analysis, err error) {
	err = s.deepen(ctx, func(depth int) Score {
		lines := make([]Line, len(c.Moves()))
		for i, m := range c.Moves() {
			lines[i] = Line{Move: m, Score: s.after(c, m, depth, 0, -infinity, infinity)}
		}
		if s.stopped || len(lines) == 0 {
			return 0
		}
		slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.Score, a.Score) })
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
		lines[i].Then = s.follow(c, lines[i].Move, lines[i].Score, depth, 0)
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
