package search

import (
	"context"
	"errors"
	"fmt"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// Searcher is a [Player] that looks ahead. Unless it is [Selective], its choice at any depth is that of plain
// minimax, with exact ties drawn by lot, so no tuning of the search changes a game.
type Searcher struct {
	// Watch, if set, hears of the best line at each depth that a deep search completes.
	Watch func(Analysis)
	// Margins may be shared by all searchers with one evaluator, so that they are measured once.
	Margins *Margins
	// Table may be handed on from one selective searcher to the next, in one game with one evaluator.
	Table *Table

	evaluator Evaluator
	options   Options
	rng       random.Stream

	root, horizon []rank // of the moves at the root, and at a node two plies above the leaves
	newHint       [1]games.Move
	orders        [][]rank // of the moves at each ply between them
	values        []float32
	refutations   [2]refutations // of each side's moves
	ownTable      Table
	killers       []games.Move // at each ply, the last move that was too good for the opponent to allow

	selective *selective // nil in an exact search

	limits
	unsorted bool // it is the textbook search, with no table, order or batches: for tests
}

var errOver = errors.New("the game is over")

// ErrStop is the cause with which to cancel a context so that a search ends with the best that it has
// found, in place of an error.
var ErrStop = errors.New("the search was told to stop")

// New returns a searcher whose noise and ties come from a seed.
func New(evaluator Evaluator, options Options, seed uint64) *Searcher {
	options.Depth = min(max(options.Depth, 1), MaxDepth)
	s := &Searcher{evaluator: evaluator, options: options, rng: random.Stream(seed)}
	s.Table = &s.ownTable
	if options.Kind() == Selective {
		s.selective, s.Margins = new(selective), new(Margins)
		s.killers = make([]games.Move, maxPly)
	}
	return s
}

// Move returns the best move, or with the chances in its [Options] a random or the second-best one.
func (s *Searcher) Move(ctx context.Context, c games.Cursor) (games.Move, error) {
	moves := c.Moves()
	switch {
	case len(moves) == 1:
		return moves[0], nil
	case len(moves) > 1 && s.rng.Happens(s.options.Epsilon):
		return moves[s.rng.IntN(len(moves))], nil
	}
	second := s.rng.Happens(s.options.SecondBest)
	if s.selective != nil {
		line, err := s.chooseSelectively(ctx, c, second)
		return line.Move, err
	}
	chosen, err := s.choose(ctx, c, moves, second)
	if err != nil {
		return 0, err
	}
	return moves[chosen.index()], nil
}

// Best returns the best move with its score.
func (s *Searcher) Best(ctx context.Context, c games.Cursor) (Line, error) {
	if s.selective != nil {
		return s.chooseSelectively(ctx, c, false)
	}
	chosen, err := s.choose(ctx, c, c.Moves(), false)
	if err != nil {
		return Line{}, err
	}
	return Line{Move: c.Moves()[chosen.index()], Score: chosen.score()}, nil
}

// drawLots returns a rank for each move at the root, with the lot that settles its ties.
func (s *Searcher) drawLots(moves []games.Move) ([]rank, error) {
	switch {
	case len(moves) == 0:
		return nil, errOver
	case len(moves) > games.MaxMoves:
		return nil, fmt.Errorf("a position has %d moves, and the limit is %d", len(moves), games.MaxMoves)
	}
	ranks := resize(&s.root, len(moves))
	drawLots(ranks, s.rng)
	s.rng.Skip(len(ranks))
	return ranks, nil
}

// choose returns the rank of the best move, or of the second-best.
func (s *Searcher) choose(ctx context.Context, c games.Cursor, moves []games.Move, second bool) (rank, error) {
	ranks, err := s.drawLots(moves)
	if err != nil {
		return 0, err
	}
	mayStop := s.options.Depth == 2 && (s.options.limited() || ctx.Err() != nil)
	if s.options.Depth > 2 || mayStop || s.options.Quiescence || s.Watch != nil {
		return s.deepMove(ctx, c, ranks, second)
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
	return chosen, nil
}

// resize sets the length of a buffer, whose contents it may discard.
func resize[T rank | Score | float32](buffer *[]T, n int) []T {
	if n > cap(*buffer) {
		*buffer = make([]T, n+16)
	}
	return (*buffer)[:n]
}
