// Package rl is what the algorithms of reinforcement learning share: rounds of play with exploration, passes of
// gradient descent, and learning from game records first. The algorithms are in [dqn] and [td].
package rl

import "github.com/spar/spar/learn"

// Settings are those that both algorithms have.
type Settings struct {
	learn.Settings

	RoundGames int `toml:"round-games" range:"0 10000" comment:"The games of a round, all played with the same weights. With 0 it only pretrains."`
	Play       `needs:"round-games>0"`

	Discount     float64 `toml:"discount" needs:"round-games>0 or pretrain" range:"0 1" comment:"γ: what a value keeps for each move that lies between."`
	Augment      bool    `toml:"augment" needs:"no symmetric, inputs!=features, a game with symmetries" comment:"Whether each position is shown under a random one of the board's symmetries."`
	LearningRate float64 `toml:"learning-rate" range:"0 1e30" comment:"The size of a step of gradient descent. In a table it is that of an entry's first step."`

	Pretrain       []string `toml:"pretrain" flag:"first learn from the games in a FILE" names:"records" comment:"Files of games, from whose results the model learns before it plays."`
	PretrainEpochs int      `toml:"pretrain-epochs" needs:"pretrain" range:"1 1000" comment:"The passes over the games of pretrain."`
}

// Play says how a round's games are played and learned from.
type Play struct {
	Rounds       int     `toml:"rounds" flag:"train for N rounds" length:"true" range:"0 10000000" comment:"The rounds to train for; 0 goes on until the budget is spent."`
	PlayDepth    int     `toml:"play-depth" range:"0 64" comment:"The plies that the learner searches in training games; 0 is as many as the champion."`
	Explore      float64 `toml:"explore" needs:"explore-games>0" range:"0 1" comment:"The chance that the learner plays a random move at first, if that is above epsilon."`
	ExploreEnd   float64 `toml:"explore-end" range:"0 1" comment:"The chance of a random move once explore-games have been played."`
	ExploreGames int     `toml:"explore-games" needs:"explore!=explore-end" range:"0 1e12" comment:"The games over which the chance of a random move goes from explore to explore-end."`
	Steps        int     `toml:"steps" range:"1 10000" comment:"The moves that a return follows before it takes the network's value."`
	Lambda       float64 `toml:"lambda" needs:"steps>1" range:"0 1" comment:"λ: below 1, a return is the mean of the shorter ones, each weighted λ times the one before."`
	Epochs       int     `toml:"epochs" range:"1 1000" comment:"The passes over a round's positions."`
}
