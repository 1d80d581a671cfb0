// Package search chooses moves. It says what an [Evaluator] and a [Player] are, and has the
// alpha-beta [Searcher] through which every evaluator plays, exactly or selectively. A [Tree] is the
// other way to search, by Monte Carlo.
package search

import (
	"context"
	"errors"
	"time"

	"github.com/spar/spar/games"
)

// Evaluator judges positions. It must be safe to use from several goroutines at once.
type Evaluator interface {
	// Evaluate writes the value of each position, for its side to move, to values, which is as long
	// as the batch's Stride. A draw is worth 0, and values past a million count as a million. What
	// it writes for a finished position is ignored.
	Evaluate(b *games.Batch, values []float32)
}

// EvaluatorFunc is an [Evaluator] that judges one position at a time.
type EvaluatorFunc func(games.View) float32

// Evaluate calls f for each position.
func (f EvaluatorFunc) Evaluate(b *games.Batch, values []float32) {
	for i := range b.Len() {
		values[i] = f(b.At(i))
	}
}

// Displayer is an [Evaluator] that searches on other values than it shows to people. A network
// does: its last squashing function would tie many moves.
type Displayer interface {
	Display(value float32) float64
}

// ErrResign is what a [Player] returns in the place of a move to give the game up, which it then loses.
var ErrResign = errors.New("it resigns")

// Player chooses the moves of one side in one game. If it is an io.Closer, it is closed afterwards.
type Player interface {
	// Move returns one of the legal moves of an unfinished game. It may push moves on the cursor,
	// but pops them before it returns.
	Move(ctx context.Context, c games.Cursor) (games.Move, error)
}

// Analyzer says what positions and moves are worth to the side to move. It serves one goroutine, and
// leaves the cursor where it was.
type Analyzer interface {
	// Analyze returns every legal move with its score, the best first.
	Analyze(ctx context.Context, c games.Cursor) (Analysis, error)
	// Best returns only the first of those, with no moves after it.
	Best(ctx context.Context, c games.Cursor) (Line, error)
	// Score returns the score of the position, which takes less work than that of every move.
	Score(ctx context.Context, c games.Cursor) (Score, error)
	// Static returns the score of the position without looking ahead.
	Static(c games.Cursor) Score
}

// MaxDepth is the deepest search.
const MaxDepth = 64

// Kind is a way to search.
type Kind string

// The kinds of search.
const (
	Exact     Kind = "exact"     // chooses as plain minimax would
	Selective Kind = "selective" // prunes what is probably irrelevant, and so sees further
	MCTS      Kind = "mcts"      // is the search of a [Tree]
)

// Options say how a [Searcher] plays.
type Options struct {
	Search Kind // see [Options.Kind]

	Depth      int     // plies, counting the mover's own; at least 1 is searched
	SecondBest float64 // the chance of playing the second-best move
	Epsilon    float64 // the chance of playing a random move

	// Nodes and Time, unless 0, end a search with the best that it has found within them.
	// Depth 1 is always completed, without quiescence if need be.
	Nodes int
	Time  time.Duration
	// Table is the most megabytes that the transposition table takes; 0 is the [DefaultTable].
	Table int
	// Quiescence makes an exact search go on past the depth for as long as there are captures.
	Quiescence bool
	// Threads, if more than 1, share a selective search.
	Threads int
}

// Kind returns the Search. By default it is Selective with several Threads, or with a Time and no limit on the Depth.
func (o *Options) Kind() Kind {
	switch {
	case o.Search != "":
		return o.Search
	case o.Threads > 1 || o.Time > 0 && o.Depth >= MaxDepth:
		return Selective
	}
	return Exact
}

// MaxThreads is the most Threads.
const MaxThreads = 256

// The usual and the largest Table.
const (
	DefaultTable = 16
	MaxTable     = 16384
)

func (o *Options) limited() bool { return o.Nodes > 0 || o.Time > 0 }

func (o *Options) extraPlies() int {
	if o.Quiescence {
		return maxCaptures
	}
	return 0
}

// Clocked is an evaluator whose values depend on [games.View.PliesLeft].
type Clocked interface{ ReadsClocks() }
