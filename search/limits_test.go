package search

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

// searches are the two ways to run a searcher. Each returns its choice.
var searches = map[string]func(context.Context, *Searcher, games.Cursor) (games.Move, error){
	"Move": func(ctx context.Context, s *Searcher, c games.Cursor) (games.Move, error) { return s.Move(ctx, c) },
	"Analyze": func(ctx context.Context, s *Searcher, c games.Cursor) (games.Move, error) {
		a, err := s.Analyze(ctx, c)
		return a.Lines[0].Move, err
	},
}

// runner searches one position, and returns its choice and its nodes.
type runner func(context.Context, Options) (games.Move, int, error)

// eachSearch calls check with every kind of search of some positions.
func eachSearch(t *testing.T, check func(t *testing.T, o Options, run runner)) {
	for _, game := range []*games.Game{othello.Game, checkers.Game, chess.Game} {
		c, margins := game.NewCursor(), new(Margins)
		wander(c, random.New(1), 8)
		for len(c.Moves()) == 1 {
			c.Push(c.Moves()[0])
		}
		for name, search := range searches {
			t.Run(game.Name()+" "+name, func(t *testing.T) {
				run := func(ctx context.Context, o Options) (games.Move, int, error) {
					s := New(arbitrary(game, 1000), o, 1)
					s.Margins = margins
					m, err := search(ctx, s, c)
					return m, s.nodes, err
				}
				for _, depth := range []int{2, 3, 4, MaxDepth} {
					check(t, Options{Search: Exact, Depth: depth, Table: 1}, run)
					check(t, Options{Search: Exact, Depth: depth, Table: 1, Quiescence: true}, run)
					check(t, Options{Search: Selective, Depth: depth, Table: 1}, run)
				}
			})
		}
	}
}

func TestPastDepthOneALimitIsALimit(t *testing.T) {
	stopped, stop := context.WithCancelCause(t.Context())
	stop(ErrStop)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	eachSearch(t, func(t *testing.T, o Options, run runner) {
		// At most, each move is made and then valued.
		want, moves, _ := run(t.Context(), Options{Depth: 1})
		onePly := 2 * moves
		for _, limit := range []int{1, 100, 300, 1000, 5000} {
			limited := o
			limited.Nodes = limit
			m, nodes, err := run(t.Context(), limited)
			if err != nil || nodes > max(limit, onePly) || limit == 1 && m != want {
				t.Errorf("%+v: move %d after %d nodes, %v", limited, m, nodes, err)
			}
		}
		timed := o
		timed.Time = time.Nanosecond
		if m, nodes, err := run(t.Context(), timed); err != nil || nodes > onePly || m != want {
			t.Errorf("%+v: move %d after %d nodes, %v", timed, m, nodes, err)
		}
		if m, nodes, err := run(stopped, o); err != nil || nodes > onePly || m != want {
			t.Errorf("%+v, told to stop: move %d after %d nodes, %v", o, m, nodes, err)
		}
		if _, nodes, err := run(cancelled, o); !errors.Is(err, context.Canceled) || nodes > onePly {
			t.Errorf("%+v, cancelled: %d nodes, %v", o, nodes, err)
		}
	})
}

func TestTheSolverAndTheSearchShareALimitOfNodes(t *testing.T) {
	const limit = 10_000
	for _, game := range []*games.Game{othello.Game, checkers.Game} {
		c, o := game.NewCursor(), Options{Depth: MaxDepth, Nodes: limit}
		solution, err := solve(t.Context(), c, limit/2, func(int) {})
		s := New(counter(game), o, 1)
		must.Get(SolveOrMove(t.Context(), c, s, o))
		if err == nil || s.nodes < limit/4 || solution.Nodes+s.nodes > limit || s.options != o {
			t.Errorf("%s: the solver took %d nodes (%v), and the search %d", game.Name(), solution.Nodes, err, s.nodes)
		}
	}
}
