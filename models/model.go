// Package models holds what gets learned, and the agent file that keeps it.
//
// A [Model] is plain data. [Model.Compile] turns it into an evaluator that is immutable, safe to
// share between goroutines, and allocates nothing.
package models

import (
	"errors"
	"fmt"

	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

// Model is a learned evaluator. Exactly one of its kinds is set.
type Model struct {
	Game   string `json:"game"`
	Depth  int    `json:"depth"` // the plies that it was trained to search
	Inputs Inputs `json:"inputs"`

	Graph *Graph `json:"graph,omitempty"`
}

// Compile checks the model against a game, and returns its evaluator.
func (m *Model) Compile(game *games.Game) (search.Evaluator, error) {
	if m.Game != game.Name() {
		return nil, fmt.Errorf("it plays %.40q, not %s", m.Game, game.Name())
	}
	if m.Depth < 1 || m.Depth > search.MaxDepth {
		return nil, fmt.Errorf("its depth is %d, not from 1 to %d", m.Depth, search.MaxDepth)
	}
	layout, err := m.Inputs.layOut(game)
	if err != nil {
		return nil, err
	}
	if m.Graph == nil {
		return nil, errors.New("it holds no model")
	}
	return m.Graph.compile(layout)
}

// Size returns the number of weights, biases included.
func (m *Model) Size() int { return len(m.Graph.Nodes) + len(m.Graph.Links) }
