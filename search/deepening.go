package search

import (
	"context"
	"errors"
	"time"

	"github.com/spar/spar/games"
)

// deepen calls search with ever greater depths, up to the searcher's own or one of its limits.
// Search returns the score, and must not use what it found if it was stopped.
func (s *Searcher) deepen(ctx context.Context, search func(depth int) Score) error {
	o := s.options
	s.nodes, s.began = 0, time.Now()
	if o.Depth >= tableDepth && !s.unsorted {
		s.Table.open(o, s.evaluator)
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
	return failure(ctx)
}

// failure returns the error of a context, unless it has only told a search to stop.
func failure(ctx context.Context) error {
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
