package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

// NewPlayer returns a player for one game.
func (a *Agent) NewPlayer(seed uint64) search.Player {
	options := a.Options
	options.Depth = cmp.Or(options.Depth, defaultDepth)
	var player search.Player
	switch {
	case a.blind:
		player = opponents.Blind(a.Evaluator, seed)
	case a.Evaluator != nil:
		searcher := search.New(a.Evaluator, options, seed)
		if searcher.Watch = a.Watch; a.book == nil && a.solveFrom == 0 {
			return searcher
		}
		player, options.Epsilon = searcher, 0 // which the searcher applies
	case a.engine != nil:
		player = a.engine.NewPlayer(engines.Limits{Depth: options.Depth, Time: a.Time, Patience: cmp.Or(a.patience, defaultPatience+a.Time)})
	case a.Player != nil:
		player = a.Player(seed)
	default:
		return failing{fmt.Errorf("agent %q: %w", a.Name, errIncomplete)}
	}
	if options.Epsilon == 0 && a.book == nil && a.solveFrom == 0 {
		return player
	}
	return &advised{player, a, options.Epsilon, random.New(seed, random.Players)}
}

// Choose returns one move, by a player that lasts just for that.
func (a *Agent) Choose(ctx context.Context, c games.Cursor, seed uint64) (games.Move, error) {
	if a.Model != nil && a.Model.Game != c.Game().Name() {
		return 0, fmt.Errorf("agent %q plays %s, not %s", a.Name, a.Model.Game, c.Game().Name())
	}
	player := a.NewPlayer(seed)
	m, err := player.Move(ctx, c)
	if err == nil && !slices.Contains(c.Moves(), m) {
		err = fmt.Errorf("%s chose an illegal move", a.Name)
	}
	return m, errors.Join(err, Close(player))
}

// failing is a player that has only an error to give.
type failing struct{ err error }

func (f failing) Move(context.Context, games.Cursor) (games.Move, error) { return 0, f.err }

// advised is a player whose move may instead be a random one, the book's, or the solver's.
type advised struct {
	player  search.Player
	agent   *Agent
	epsilon float64
	rng     *random.Stream
}

func (p *advised) Move(ctx context.Context, c games.Cursor) (games.Move, error) {
	moves := c.Moves()
	if len(moves) > 0 && p.rng.Happens(p.epsilon) {
		return moves[p.rng.IntN(len(moves))], nil
	}
	if p.agent.book != nil {
		if m, found := p.agent.book.Choose(c, p.rng); found {
			return m, nil
		}
	}
	if len(moves) < 2 || c.Left() > p.agent.solveFrom {
		return p.player.Move(ctx, c)
	}
	return search.SolveOrMove(ctx, c, p.player, p.agent.Options)
}

func (p *advised) Close() error { return Close(p.player) }

// Close ends a player's game. Most players need nothing done.
func Close(player search.Player) error {
	if closer, ok := player.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
