package learn

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// inputsOf returns what a new model of a game sees.
func (t *Task) inputsOf(s *Settings) (models.Inputs, error) {
	game := t.Game
	board, features := models.NoBoard, game.Features()
	if s.Inputs == "board" {
		features = nil
	}
	if s.Inputs != "features" && len(game.Board().Cells) > 0 {
		board = models.Encoding(s.Encoding)
	}
	in := models.NewInputs(game, board, features)
	in.Symmetric = s.Symmetric
	if s.ScaleFeatures && len(features) > 0 && len(game.Unscaled()) > 0 {
		scales := t.Survey().Scales
		for _, f := range game.Unscaled() {
			in.Features[f].Scale = scales[f]
		}
	}
	if board == models.NoBoard && len(features) == 0 {
		return in, fmt.Errorf("%s has no %s: set inputs to both", game.Name(), s.Inputs)
	}
	_, err := in.Distinct(game) // which finds an encoding that does not suit the game
	return in, err
}

func (t *Task) loadInputs() (err error) {
	s := t.settings
	if t.Inputs, err = t.inputsOf(s); err != nil || s.Init == "" {
		return err
	}
	if t.Init, err = LoadInit(t.Game, t.Env.Agents, t.Env.Locate(s.Init)); err != nil {
		return err
	}
	its := *s
	its.Adopt(t.Init)
	seen, _ := t.inputsOf(&its)
	if seen.Board != t.Inputs.Board || len(seen.Features) != len(t.Inputs.Features) || its.Symmetric != s.Symmetric {
		return fmt.Errorf("init %q was made with inputs=%s, encoding=%s and symmetric=%t, which cannot change",
			t.Env.Locate(s.Init), its.Inputs, its.Encoding, its.Symmetric)
	}
	t.Inputs = t.Init.Inputs
	return nil
}

// LoadInit returns the model that a run starts from, at the depth that its options give.
func LoadInit(game *games.Game, catalog agents.Catalog, spec string) (*models.Model, error) {
	agent, err := catalog.Load(game, spec, search.Options{})
	if err != nil {
		if painted := repaint(game, catalog, spec); painted != nil {
			return painted, nil
		}
		return nil, fmt.Errorf("init: %w", err)
	}
	if agent.Model == nil {
		return nil, fmt.Errorf("init %q is not a learned agent: name an agent file or a run folder", spec)
	}
	model := *agent.Model
	model.Depth = cmp.Or(agent.Depth, model.Depth)
	model.Rules = game.Rules() // which an older file lacks
	return &model, nil
}

// repaint returns what the CPPN in an agent file of another size of a game paints for this size, or nil if it has no such CPPN.
func repaint(game *games.Game, catalog agents.Catalog, spec string) *models.Model {
	name, _ := names.Split(spec)
	file, err := os.Open(catalog.File(name))
	if err != nil {
		return nil
	}
	defer file.Close()
	model, err := models.Read(file)
	if err != nil || model.CPPN == nil || game.IsNamed(model.Game) || !game.IsKin(model.Game) || model.CPPN.Check() != nil {
		return nil
	}
	model.Game, model.Rules, model.Graph = game.Name(), game.Rules(), model.CPPN.Paint(game)
	if depth, err := strconv.Atoi(names.Option(spec, "depth")); err == nil {
		model.Depth = depth
	}
	return model
}

// NewModel returns a model of this run that has yet to be given its weights.
func (t *Task) NewModel() *models.Model {
	return &models.Model{Game: t.Game.Name(), Rules: t.Game.Rules(), Depth: t.settings.Depth, Inputs: t.Inputs}
}

// InitialModel returns a copy of Init that searches as deep as this run's models.
func (t *Task) InitialModel() *models.Model {
	model := *t.Init
	model.Depth = t.settings.Depth
	return &model
}

// NewMLP returns a multilayer network of this run, with random weights. With no hidden layers it is linear.
func (t *Task) NewMLP(hidden []int, output models.Activation) (model *models.Model, err error) {
	if t.Inputs.Board == models.Sliding {
		return nil, errors.New("only evolve can use encoding=sliding")
	}
	model = t.NewModel()
	model.MLP, err = models.NewMLP(len(t.Inputs.Names(t.Game)), hidden, output, random.Derive(t.settings.Seed, random.Weights))
	return model, err
}
