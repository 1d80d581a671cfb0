package rl

import (
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Settings say how to train. They are a [learn.Learner], and package recipes gives good ones.
type Settings struct {
	learn.Settings

	Rounds     int `toml:"rounds" flag:"train for N rounds" needs:"round-games>0" length:"true" range:"0 10000000" comment:"The rounds to train for; 0 goes on until the budget is spent."`
	RoundGames int `toml:"round-games" range:"0 10000" comment:"The games of a round, all played with the same weights. With 0, it learns only before it plays."`

	Model  string `toml:"model" flag:"the KIND of model to learn: mlp, pattern, ntuple or linear" oneof:"mlp pattern ntuple linear" comment:"What is learned: mlp, a multilayer network; pattern, tables of vectors; ntuple, tables of weights; or linear."`
	Hidden []int  `toml:"hidden" needs:"model=mlp" range:"1 4096" comment:"The width of each hidden layer."`
	Output string `toml:"output" needs:"model!=pattern" oneof:"tanh linear" comment:"The last activation: tanh, for rewards of 1, or linear."`

	TupleCells     int  `toml:"tuple-cells" needs:"model=ntuple or model=pattern, inputs!=features, a game with a board, no init" range:"0 10" comment:"The most cells in an n-tuple; 0 is as many as give it 20,000 entries, or 3,200 beside neighbourhoods."`
	Tuples         int  `toml:"tuples" needs:"model=ntuple or model=pattern, inputs!=features, a game with a board, no init" range:"1 1000" comment:"About how many n-tuples lie on the board."`
	Neighbourhoods bool `toml:"neighbourhoods" needs:"model=pattern, a game with a board, inputs!=features, encoding=planes, no symmetric, no teacher-features, no init" comment:"Whether each cell with its neighbours, and each line, is also a tuple, with a table that is shared across the board."`
	Phases         int  `toml:"phases" needs:"model=ntuple or model=pattern, inputs!=features, a game with a board" range:"1 100" comment:"The parts of a game, by the number of pieces, that have n-tuple weights or a head of their own."`
	Width          int  `toml:"width" needs:"model=pattern, no teacher-features" range:"0 256" comment:"The numbers in each of a pattern network's vectors: a multiple of 16."`

	PlayDepth    int     `toml:"play-depth" needs:"round-games>0" range:"0 64" comment:"The plies that the learner searches in training games; 0 is as many as the champion."`
	Explore      float64 `toml:"explore" needs:"round-games>0, explore-games>0" range:"0 1" comment:"The chance that the learner plays a random move at first, if that is above epsilon."`
	ExploreEnd   float64 `toml:"explore-end" needs:"round-games>0" range:"0 1" comment:"That chance in the end."`
	ExploreGames int     `toml:"explore-games" needs:"round-games>0, explore!=explore-end" range:"0 1e12" comment:"The games over which it goes from one to the other."`

	Reward      float64 `toml:"reward" needs:"model!=pattern, round-games>0 or pretrain" range:"0 1e6" comment:"What a win is worth. A loss is worth its negative, and a draw 0."`
	Discount    float64 `toml:"discount" needs:"round-games>0 or pretrain" range:"0 1" comment:"γ: what a value keeps for each move that lies between."`
	Steps       int     `toml:"steps" needs:"round-games>0" range:"1 10000" comment:"The moves that a return follows before it takes the network's value."`
	Lambda      float64 `toml:"lambda" needs:"round-games>0, steps>1" range:"0 1" comment:"λ: below 1, a return is the mean of the shorter ones, each weighted λ times the one before."`
	TargetDepth int     `toml:"target-depth" needs:"model!=pattern, round-games>0" range:"1 64" comment:"The plies of the search whose value a return ends in."`
	Tolerance   float64 `toml:"tolerance" needs:"model!=pattern, round-games>0, steps>1" range:"0 1e6" comment:"A return also stops at a move whose value is this much below the best move's."`
	StepSize    float64 `toml:"step-size" needs:"model!=pattern, round-games>0" range:"0 1" comment:"α: how far a target lies from the present value towards the return."`
	Assume      string  `toml:"assume" needs:"model!=pattern, round-games>0, opponents!=self" oneof:"best played" comment:"best: opponents will play their best move. played: they will play as they did."`
	Positions   string  `toml:"positions" needs:"model!=pattern, round-games>0" oneof:"all after" comment:"What is learned from: all positions, or those after the learner's own moves."`
	Double      bool    `toml:"double" needs:"model!=pattern, round-games>0, target-every>1" comment:"Whether the newest network picks the move that the target network values."`
	TargetEvery int     `toml:"target-every" needs:"model!=pattern, round-games>0" range:"1 10000000" comment:"The rounds after which the target network becomes the newest."`

	Margin    float64 `toml:"margin" needs:"model=pattern" range:"0 1" comment:"How much of a game's reward is its margin, instead of who won."`
	Solve     int     `toml:"solve" needs:"model=pattern, round-games>0, a game with a solver" range:"0 20" comment:"The moves left at which a training game is solved, for exact targets."`
	DeepAfter int     `toml:"deep-after" needs:"model=pattern, round-games>0" range:"0 1e12" comment:"If not 0, the games after which the learner searches one ply deeper, with λ squared and half the learning rate."`

	Buffer  int     `toml:"buffer" needs:"model!=pattern, round-games>0, replay>0" range:"0 1000000" comment:"The latest games that the replay buffer keeps."`
	Replay  float64 `toml:"replay" needs:"model!=pattern, round-games>0, buffer>0" range:"0 10" comment:"The games drawn from the buffer for each new one."`
	Augment bool    `toml:"augment" needs:"no symmetric, inputs!=features, a game with symmetries" comment:"Whether each position is shown under a random one of the board's symmetries."`

	LearningRate float64 `toml:"learning-rate" range:"0 1e30" comment:"Adam's step, or the first of an entry in a table."`
	Batch        int     `toml:"batch" needs:"model!=ntuple, round-games>0 or pretrain" range:"1 65536" comment:"The positions for each step."`
	Epochs       int     `toml:"epochs" needs:"round-games>0" range:"1 1000" comment:"The passes over a round's positions."`
	Averaging    int     `toml:"averaging" needs:"model!=pattern, round-games>0" range:"1 10000000" comment:"About how many rounds' weights the champion is the mean of."`

	Pretrain       []string `toml:"pretrain" flag:"first learn from the games in a FILE" names:"records" comment:"Files of games, from whose results the model learns before it plays."`
	PretrainEpochs int      `toml:"pretrain-epochs" needs:"pretrain" range:"1 1000" comment:"The passes over those games."`

	// The teacher is supervised learning before the first round, after Garcia. A weak label teaches a
	// network of the features, whose verdicts teach the model.
	TeacherFeatures []string  `toml:"teacher-features" comment:"The features of the weak label. With none there is no teacher."`
	TeacherWeights  []float64 `toml:"teacher-weights" needs:"teacher-features" range:"-1e6 1e6" comment:"Their weights. The label is the sign of the sum."`
	TeacherStates   int       `toml:"teacher-states" needs:"teacher-features" range:"10 2000000" comment:"The positions, from the top of the game tree. A fifth are held out."`
	TeacherHidden   []int     `toml:"teacher-hidden" needs:"teacher-features" range:"1 4096" comment:"The hidden layers of the network of features."`
	TeacherEpochs   int       `toml:"teacher-epochs" needs:"teacher-features" range:"1 10000" comment:"The passes over the positions, for each of the two networks."`
	TeacherBatch    int       `toml:"teacher-batch" needs:"teacher-features" range:"1 65536" comment:"The positions for each step."`
}

// Adopt makes the settings describe a model, so that a run can start from it.
func (s *Settings) Adopt(m *models.Model) {
	switch s.Settings.Adopt(m); {
	case m.Tuples != nil && m.Tuples.Vectors != nil:
		s.Model, s.Phases, s.Width = pattern, m.Tuples.Phases, m.Tuples.Vectors.Width
	case m.Tuples != nil:
		s.Model, s.Phases, s.Output = nTuple, m.Tuples.Phases, string(m.Tuples.Output)
	case m.MLP != nil && len(m.MLP.Layers) == 1:
		s.Model, s.Output = linear, string(m.MLP.Output)
	case m.MLP != nil:
		s.Model, s.Hidden, s.Output = "mlp", m.MLP.Hidden(), string(m.MLP.Output)
	}
}

// The kinds of model beside mlp.
const (
	pattern = "pattern"
	nTuple  = "ntuple"
	linear  = "linear"
)
