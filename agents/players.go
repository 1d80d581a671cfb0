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
	"github.com/spar/spar/search"
)

// searcher plays and analyzes.
type searcher interface {
	search.Player
	search.Analyzer
}

// newSearcher is the one place that picks a search for an agent that [Agent.Analyzes].
func (a *Agent) newSearcher(seed uint64) searcher {
	if a.extra.Blind {
		return search.NewBlind(a.Evaluator, seed)
	}
	if a.Kind() == search.MCTS {
		tree := search.NewTree(a.Evaluator, a.Options, seed)
		tree.Watch, tree.Margins = a.Watch, cmp.Or(a.margins, tree.Margins)
		tree.Exploration = a.extra.Exploration
		return tree
	}
	options := a.Settled()
	s := search.New(a.Evaluator, options, seed)
	s.Watch = a.Watch
	if options.Kind() == search.Selective {
		s.Margins, s.Table = cmp.Or(a.margins, s.Margins), cmp.Or(a.table, s.Table)
	}
	return s
}

// NewAnalyzer returns the search that the agent plays by, with its book and solver but not its noise. It
// fails unless the agent [Agent.Analyzes].
func (a *Agent) NewAnalyzer() (search.Analyzer, error) {
	if !a.Analyzes() {
		return nil, fmt.Errorf("%s puts no value on positions: name wpc or a learned agent", a.Name)
	}
	if a.extra.Book == nil && a.extra.SolveFrom == 0 {
		return a.newSearcher(0), nil
	}
	return advisedAnalyzer{Analyzer: a.newSearcher(0), agent: a}, nil
}

// advisedAnalyzer is an analyzer that puts the book's move first, and solves what the agent would.
type advisedAnalyzer struct {
	search.Analyzer
	agent *Agent
}

func (z advisedAnalyzer) Analyze(ctx context.Context, c games.Cursor) (a search.Analysis, err error) {
	if len(c.Moves()) == 0 || c.Left() > z.agent.extra.SolveFrom {
		a, err = z.Analyzer.Analyze(ctx, c)
	} else {
		a, err = search.SolveOrAnalyze(ctx, c, z.Analyzer, z.agent.Options)
	}
	if book := z.agent.extra.Book; book != nil && err == nil {
		var m games.Move
		if m, a.ByBook = book.Choose(c, random.New(0)); a.ByBook {
			i := slices.IndexFunc(a.Lines, func(line search.Line) bool { return line.Move == m })
			a.Lines = slices.Concat(a.Lines[i:i+1], a.Lines[:i], a.Lines[i+1:])
		}
	}
	return a, err
}

func (z advisedAnalyzer) Best(ctx context.Context, c games.Cursor) (search.Line, error) {
	a, err := z.Analyze(ctx, c)
	if err != nil || len(a.Lines) == 0 {
		return z.Analyzer.Best(ctx, c) // which names the fault
	}
	return a.Lines[0], nil
}

// NewPlayer returns a player for one game.
func (a *Agent) NewPlayer(seed uint64) search.Player {
	var player search.Player
	switch {
	case a.Analyzes():
		player = a.newSearcher(seed)
	case a.isEngine():
		player = a.engine.NewPlayer(a.Name, a.limits())
	case a.Player != nil:
		player = a.Player(seed)
	default:
		return failing{fmt.Errorf("agent %q: %w", a.Name, errIncomplete)}
	}
	epsilon := a.Epsilon
	if a.Searches() {
		epsilon = 0 // a search makes its own random moves
	}
	if epsilon == 0 && a.extra.Book == nil && a.extra.SolveFrom == 0 {
		return player
	}
	return &advised{player: player, agent: a, epsilon: epsilon, rng: random.New(seed, random.Players)}
}

// Choose returns one move, by a player that lasts just for that.
func (a *Agent) Choose(ctx context.Context, c games.Cursor, seed uint64) (games.Move, error) {
	if a.Model != nil {
		if err := a.Model.CheckGame(c.Game()); err != nil {
			return 0, fmt.Errorf("agent %q: %w", a.Name, err)
		}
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
	if book := p.agent.extra.Book; book != nil {
		if m, found := book.Choose(c, p.rng); found {
			return m, nil
		}
	}
	if len(moves) < 2 || c.Left() > p.agent.extra.SolveFrom {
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

// EndEngines ends the processes of outside engines, which wait for another game once their players are closed.
func EndEngines() { engines.EndIdle() }
