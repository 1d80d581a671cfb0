// Package agents turns a name or a file, with options, into players.
package agents

import (
	"errors"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/play/book"
	"github.com/spar/spar/internal/play/engines"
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

	// Watch, if set, hears of each depth that its searcher completes.
	Watch func(search.Analysis)

	known           string // its name in the catalog
	league          []byte // its file, if it is a League player
	negates, tables bool
	blind           bool
	book            *book.Book
	solveFrom       int             // the moves left at which the solver takes over
	engine          *engines.Engine // in place of an Evaluator or a Player
	patience        time.Duration   // with the engine
}

var errIncomplete = errors.New("it needs either an Evaluator or a Player")

const (
	defaultDepth    = 2
	defaultPatience = 30 * time.Second
)

// FromModel returns the agent that searches with a model as deep as it was trained to.
func FromModel(game *games.Game, name string, model *models.Model) (*Agent, error) {
	evaluator, err := model.Compile(game)
	if err != nil {
		return nil, err
	}
	return &Agent{Name: name, Options: search.Options{Depth: model.Depth}, Evaluator: evaluator, Model: model}, nil
}

// hasDepth reports whether the agent can be told how deep to search. GTP has no way to.
func (a *Agent) hasDepth() bool {
	return searches(a) || a.engine != nil && a.engine.Protocol != "gtp"
}
