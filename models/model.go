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
	Game string `json:"game"`
	// Rules are the game's [games.Game.Rules]. A model without them fits any game of its name.
	Rules  string `json:"rules,omitempty"`
	Depth  int    `json:"depth"` // the plies that it was trained to search
	Inputs Inputs `json:"inputs"`

	Graph  *Graph  `json:"graph,omitempty"`
	MLP    *MLP    `json:"mlp,omitempty"`
	Tuples *Tuples `json:"tuples,omitempty"`

	CPPN *CPPN `json:"cppn,omitempty"` // that painted the Graph, if one did
}

// kind is a way to compute a value from the inputs.
type kind interface {
	compile(*layout) (search.Evaluator, error)
	size() int
}

func (m *Model) kinds() (set []kind) {
	if m.Graph != nil {
		set = append(set, m.Graph)
	}
	if m.MLP != nil {
		set = append(set, m.MLP)
	}
	if m.Tuples != nil {
		set = append(set, m.Tuples)
	}
	return set
}

// CheckGame returns an error if the model was made for another game.
func (m *Model) CheckGame(game *games.Game) error {
	if !game.IsNamed(m.Game) {
		return fmt.Errorf("it plays %s, not %s", game.Sibling(m.Game), game.FullName())
	}
	if m.Rules != "" && m.Rules != game.Rules() {
		return fmt.Errorf(`it plays a game with other rules that is also named %s: `+
			`use the program that made it, or remove "rules" from its agent file to play it here anyway`, game.Name())
	}
	return nil
}

// Compile checks the model against a game, and returns its evaluator.
func (m *Model) Compile(game *games.Game) (search.Evaluator, error) {
	if err := m.CheckGame(game); err != nil {
		return nil, err
	}
	if m.Inputs.Board == Sliding && m.Graph == nil {
		return nil, errors.New("its encoding is sliding, which only an evolved network can read")
	}
	if m.Depth < 1 || m.Depth > search.MaxDepth {
		return nil, fmt.Errorf("its depth is %d, not from 1 to %d", m.Depth, search.MaxDepth)
	}
	layout, err := m.Inputs.layOut(game)
	if err != nil {
		return nil, err
	}
	if m.CPPN != nil {
		if err := m.CPPN.Check(); err != nil {
			return nil, err
		}
	}
	kinds := m.kinds()
	if len(kinds) != 1 {
		return nil, fmt.Errorf("it holds %d models, and needs one: a graph, an mlp or tuples", len(kinds))
	}
	return kinds[0].compile(layout)
}

// Network returns a sound model link by link, or nil if it is not a network.
func (m *Model) Network() *Graph {
	if m.MLP != nil {
		return m.MLP.graph()
	}
	return m.Graph
}

// Size returns the number of weights, biases included.
func (m *Model) Size() (size int) {
	for _, k := range m.kinds() {
		size += k.size()
	}
	return size
}

// IsPatternNetwork reports whether the model has tables of vectors.
func (m *Model) IsPatternNetwork() bool { return m.vectors() != nil }

// Phases returns the parts of a game that have weights of their own.
func (m *Model) Phases() int {
	if m.Tuples != nil {
		return m.Tuples.Phases
	}
	return 1
}
