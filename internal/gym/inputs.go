package gym

import (
	"cmp"
	"fmt"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// inputsOf returns what a new model of a game sees.
func inputsOf(s *learn.Settings, game *games.Game) (models.Inputs, error) {
	board, features := models.NoBoard, game.Features()
	if s.Inputs == "board" {
		features = nil
	}
	if s.Inputs != "features" && len(game.Board().Cells) > 0 {
		board = models.Encoding(s.Encoding)
	}
	in := models.NewInputs(game, board, features)
	if in.Symmetric = s.Symmetric; board == models.NoBoard && len(features) == 0 {
		return in, fmt.Errorf("%s has no %s: set inputs to both", game.Name(), s.Inputs)
	}
	return in, nil
}

func (g *Gym) loadInputs(catalog agents.Catalog) (err error) {
	s := g.settings
	if g.Inputs, err = inputsOf(s, g.Game); err != nil || s.Init == "" {
		return err
	}
	if g.Init, err = LoadInit(s, g.Game, catalog); err != nil {
		return err
	}
	its := *s
	its.Adopt(g.Init)
	if seen, _ := inputsOf(&its, g.Game); seen.Board != g.Inputs.Board || len(seen.Features) != len(g.Inputs.Features) || its.Symmetric != s.Symmetric {
		return fmt.Errorf("init %q was made with inputs=%s, encoding=%s and symmetric=%t, which cannot change",
			s.Init, its.Inputs, its.Encoding, its.Symmetric)
	}
	g.Inputs = g.Init.Inputs
	return nil
}

// LoadInit returns the model that Init names, at the depth that its options give.
func LoadInit(s *learn.Settings, game *games.Game, catalog agents.Catalog) (*models.Model, error) {
	agent, err := catalog.Load(game, s.Init, search.Options{})
	if err != nil {
		return nil, fmt.Errorf("init: %w", err)
	}
	if agent.Model == nil {
		return nil, fmt.Errorf("init %q is not a learned agent: name an agent file or a run folder", s.Init)
	}
	model := *agent.Model
	model.Depth = cmp.Or(agent.Depth, model.Depth)
	return &model, nil
}

// NewModel returns a model of this run that has yet to be given its weights.
func (g *Gym) NewModel() *models.Model {
	return &models.Model{Game: g.Game.Name(), Depth: g.settings.Depth, Inputs: g.Inputs}
}
