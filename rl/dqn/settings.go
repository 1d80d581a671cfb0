package dqn

import (
	"fmt"
	"slices"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/rl"
)

// Settings say how to learn. They are a [learn.Learner], and package recipes gives good ones.
type Settings struct {
	rl.Settings

	Model  string `toml:"model" flag:"the KIND of model to learn: mlp, ntuple or linear; pattern asks for the algorithm td" oneof:"mlp ntuple linear" comment:"What is learned: mlp, a multilayer network; ntuple, tables of weights; or linear."`
	Hidden []int  `toml:"hidden" needs:"model=mlp" range:"1 4096" comment:"The width of each hidden layer."`
	Output string `toml:"output" oneof:"tanh linear" comment:"The last activation: tanh, for rewards of 1, or linear."`
	Tables `needs:"model=ntuple"`

	Reward    float64 `toml:"reward" needs:"round-games>0 or pretrain" range:"0 1e6" comment:"What a win is worth. A loss is worth its negative, and a draw 0."`
	Batch     int     `toml:"batch" needs:"model!=ntuple, round-games>0 or pretrain" range:"1 65536" comment:"The positions for each step of gradient descent."`
	QLearning `needs:"round-games>0"`
}

// Tables are the shape of an n-tuple network.
type Tables struct {
	TupleCells int `toml:"tuple-cells" needs:"no init" range:"0 10" comment:"The most cells in an n-tuple; 0 is as many as give it 20,000 entries."`
	Tuples     int `toml:"tuples" needs:"no init" range:"1 1000" comment:"About how many n-tuples lie on the board."`
	Phases     int `toml:"phases" range:"1 100" comment:"The parts of a game, by the number of pieces, that have weights of their own."`
}

// QLearning says how games become targets.
type QLearning struct {
	TargetDepth int     `toml:"target-depth" range:"1 64" comment:"The plies of the search whose value a return ends in."`
	Tolerance   float64 `toml:"tolerance" needs:"steps>1" range:"0 1e6" comment:"A return also stops at a move whose value is this much below the best move's."`
	StepSize    float64 `toml:"step-size" range:"0 1" comment:"α: how far a target lies from the present value towards the return."`
	Assume      string  `toml:"assume" needs:"opponents!=self" oneof:"best played" comment:"best: opponents will play their best move. played: they will play as they did."`
	Positions   string  `toml:"positions" oneof:"all after" comment:"What is learned from: all positions, or those after the learner's own moves."`
	Double      bool    `toml:"double" needs:"target-every>1" comment:"Whether the newest network picks the move that the target network values."`
	TargetEvery int     `toml:"target-every" range:"1 10000000" comment:"The rounds after which the target network becomes the newest."`
	Buffer      int     `toml:"buffer" needs:"replay>0" range:"0 1000000" comment:"The latest games that the replay buffer keeps."`
	Replay      float64 `toml:"replay" needs:"buffer>0" range:"0 10" comment:"The games drawn from the buffer for each new one."`
	Averaging   int     `toml:"averaging" range:"1 10000000" comment:"About how many rounds' weights the champion is the mean of."`
}

// The kinds of model.
const (
	mlp    = "mlp"
	nTuple = "ntuple"
	linear = "linear"
)

// Adopt makes the settings describe a model, so that a run can start from it.
func (s *Settings) Adopt(m *models.Model) {
	s.Settings.Adopt(m)
	switch {
	case m.Tuples != nil:
		s.Model, s.Phases, s.Output = nTuple, m.Tuples.Phases, string(m.Tuples.Output)
	case m.MLP != nil && len(m.MLP.Layers) == 1:
		s.Model, s.Output = linear, string(m.MLP.Output)
	case m.MLP != nil:
		s.Model, s.Hidden, s.Output = mlp, m.MLP.Hidden(), string(m.MLP.Output)
	}
}

// initialModel returns the model that Init names, or a new one.
func (s *Settings) initialModel(task *learn.Task) (model *models.Model, err error) {
	output := models.Activation(s.Output)
	switch {
	case task.Init != nil:
		return s.inherit(task)
	case s.Model == nTuple:
		model = task.NewModel()
		shape := models.TupleShape{Cells: s.TupleCells, Placements: s.Tuples, Phases: s.Phases}
		model.Tuples, err = models.NewTuples(task.Game, model.Inputs, shape, output)
	case s.Model == linear:
		model, err = task.NewMLP(nil, output)
	default:
		model, err = task.NewMLP(s.Hidden, output)
	}
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", s.Model, err)
	}
	return model, nil
}

// inherit returns the model that Init names, whose shape the settings must keep.
func (s *Settings) inherit(task *learn.Task) (*models.Model, error) {
	name := task.Env.Locate(s.Init)
	switch {
	case task.Init.Graph != nil:
		return nil, fmt.Errorf("init %q is an evolved network, which train cannot go on with: play against it with --opponent", name)
	case task.Init.IsPatternNetwork():
		return nil, fmt.Errorf("init %q is a pattern network, which only the algorithm td can go on with", name)
	}
	its := *s
	its.Adopt(task.Init)
	if its.Model != s.Model || its.Phases != s.Phases || !slices.Equal(its.Hidden, s.Hidden) || its.Output != s.Output {
		return nil, fmt.Errorf("init %q was made with model=%s, hidden=%v, phases=%d and output=%s, which cannot change",
			name, its.Model, its.Hidden, its.Phases, its.Output)
	}
	return task.InitialModel(), nil
}
