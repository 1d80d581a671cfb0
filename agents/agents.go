// Package agents turns a name or a file, with options, into players.
package agents

import (
	"cmp"
	"context"
	"io"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/chance"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// Agent makes a player for each game that it is to play. It has an Evaluator or a Player.
type Agent struct {
	Name string
	search.Options

	// Evaluator plays through the searcher, 2 plies deep unless the Options say otherwise.
	Evaluator search.Evaluator
	// Player makes a player that chooses its moves in its own way, from the seed alone. Of the
	// Options only Epsilon applies to it.
	Player func(seed uint64) search.Player

	// Model is what the Evaluator was compiled from, if it was learned.
	Model *models.Model
}

const defaultDepth = 2

// FromModel returns the agent that searches with a model as deep as it was trained to.
func FromModel(game *games.Game, name string, model *models.Model) (*Agent, error) {
	evaluator, err := model.Compile(game)
	if err != nil {
		return nil, err
	}
	return &Agent{Name: name, Options: search.Options{Depth: model.Depth}, Evaluator: evaluator, Model: model}, nil
}

// NewPlayer returns a player for one game.
func (a *Agent) NewPlayer(seed uint64) search.Player {
	switch {
	case a.Evaluator != nil:
		options := a.Options
		options.Depth = cmp.Or(options.Depth, defaultDepth)
		return search.New(a.Evaluator, options, seed)
	case a.Epsilon > 0:
		return erratic{a.Player(seed), a.Epsilon, chance.New(seed, chance.Players)}
	default:
		return a.Player(seed)
	}
}

// erratic replaces some of a player's moves with random ones.
type erratic struct {
	player  search.Player
	epsilon float64
	random  *chance.Stream
}

func (e erratic) Move(ctx context.Context, c games.Cursor) (games.Move, error) {
	if moves := c.Moves(); len(moves) > 0 && e.random.Happens(e.epsilon) {
		return moves[e.random.IntN(len(moves))], nil
	}
	return e.player.Move(ctx, c)
}

func (e erratic) Close() error { return Close(e.player) }

// Close ends a player's game. Most players need nothing done.
func Close(player search.Player) error {
	if closer, ok := player.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
