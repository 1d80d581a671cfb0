package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/chance"
)

// Searcher is a [Player] that looks a fixed number of plies ahead. Its choice is that of plain
// minimax, with exact ties drawn by lot, so no tuning of the search changes a game.
type Searcher struct {
	evaluator Evaluator
	options   Options
	random    chance.Stream

	root, horizon []rank // of the moves at the root, and at a node two plies above the leaves
	values        []float32
	refutations   [2]refutations // of each side's moves
}

var errOver = errors.New("the game is over")

// New returns a searcher whose noise and ties come from a seed.
func New(evaluator Evaluator, options Options, seed uint64) *Searcher {
	options.Depth = min(max(options.Depth, 1), MaxDepth)
	return &Searcher{evaluator: evaluator, options: options, random: chance.Stream(seed)}
}

// Move returns the best move, or with the chances in its [Options] a random or the second-best one.
func (s *Searcher) Move(ctx context.Context, c games.Cursor) (games.Move, error) {
	moves := c.Moves()
	switch {
	case len(moves) == 0:
		return 0, errOver
	case len(moves) > games.MaxMoves:
		return 0, fmt.Errorf("a position has %d moves, and the limit is %d", len(moves), games.MaxMoves)
	case len(moves) == 1:
		return moves[0], nil
	case s.random.Happens(s.options.Epsilon):
		return moves[s.random.IntN(len(moves))], nil
	}
	second := s.random.Happens(s.options.SecondBest)
	ranks, lots := resize(&s.root, len(moves)), s.random // a copy stays in a register
	for i := range ranks {
		ranks[i] = newRank(lots.Uint64(), i)
	}
	s.random = lots

	if s.options.Depth > 2 {
		chosen := s.deepRoot(ctx, c, ranks, second)
		return moves[chosen.index()], ctx.Err()
	}
	if s.options.Depth == 1 {
		s.onePly(c, ranks, 0)
	} else {
		s.probe(c, ranks, 0)
	}
	chosen := s.highest(c, ranks, 0, -infinity, infinity)
	if second {
		ranks[chosen.index()] = chosen.with(-infinity)
		chosen = s.highest(c, ranks, 0, -infinity, infinity)
	}
	return moves[chosen.index()], nil
}

// deepRoot returns the best or second-best rank. A move is searched only as far as it takes to show
// that it cannot be among those.
func (s *Searcher) deepRoot(ctx context.Context, c games.Cursor, ranks []rank, second bool) rank {
	best := rank(0).with(-infinity + 1)
	wanted := best
	for i, m := range c.Moves() {
		alpha := wanted.score()
		if ranks[i].with(alpha) > wanted {
			alpha-- // it would win a tie
		}
		r := ranks[i].with(s.after(ctx, c, m, s.options.Depth, 0, alpha, infinity))
		if second {
			wanted = max(wanted, min(best, r))
			best = max(best, r)
		} else {
			wanted = max(wanted, r)
		}
	}
	return wanted
}

// after returns the score of a move for the side that plays it.
func (s *Searcher) after(ctx context.Context, c games.Cursor, m games.Move, depth, ply int, alpha, beta Score) (score Score) {
	mover := c.Turn()
	c.Push(m)
	if c.Turn() == mover {
		score = s.alphaBeta(ctx, c, depth-1, ply+1, alpha, beta)
	} else {
		score = -s.alphaBeta(ctx, c, depth-1, ply+1, -beta, -alpha)
	}
	c.Pop()
	return score
}

// alphaBeta returns the score for the side to move. At alpha or below it is only an upper bound,
// and at beta or above only a lower one.
func (s *Searcher) alphaBeta(ctx context.Context, c games.Cursor, depth, ply int, alpha, beta Score) Score {
	moves := c.Moves()
	switch {
	case len(moves) == 0:
		return finished(c.Result(), c.Turn(), ply)
	case depth == 0:
		return evaluated(s.evaluate(c.Here())[0])
	case depth <= 2:
		return s.nearLeaves(c, depth, ply, alpha, beta)
	case ctx.Err() != nil:
		return 0
	}
	best := -infinity
	for _, m := range moves {
		if best = max(best, s.after(ctx, c, m, depth, ply, max(alpha, best), beta)); best >= beta {
			break
		}
	}
	return best
}

// Static returns the score of the current position without looking ahead.
func (s *Searcher) Static(c games.Cursor) Score {
	return s.alphaBeta(context.Background(), c, 0, 0, -infinity, infinity)
}

// Line is a move with its exact score for the side that plays it.
type Line struct {
	Move  games.Move
	Score Score
}

// Analyze returns every legal move, the best first and equals in move order.
func (s *Searcher) Analyze(ctx context.Context, c games.Cursor) ([]Line, error) {
	lines := make([]Line, len(c.Moves()))
	for i, m := range c.Moves() {
		lines[i] = Line{m, s.after(ctx, c, m, s.options.Depth, 0, -infinity, infinity)}
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.Score, a.Score) })
	return lines, ctx.Err()
}

// resize sets the length of a buffer, whose contents it may discard.
func resize[T rank | float32](buffer *[]T, n int) []T {
	if n > cap(*buffer) {
		*buffer = make([]T, n+32)
	}
	return (*buffer)[:n]
}
