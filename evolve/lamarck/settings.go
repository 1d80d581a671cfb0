package lamarck

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spar/spar/evolve"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/learn/selfplay"
)

// Settings say how to evolve and to fit. They are a [learn.Learner], and package recipes gives good ones.
type Settings struct {
	evolve.Settings

	FitSteps    int     `toml:"fit-steps" range:"1 100000" comment:"The steps of gradient descent that each genome takes in a generation, on 32 positions each."`
	FitRate     float64 `toml:"fit-rate" range:"0 1e30" comment:"Adam's learning rate."`
	FitAnneal   float64 `toml:"fit-anneal" range:"0 10" comment:"The steps that the survivors take in the end at a falling rate, as a share of all steps before."`
	FitGames    int     `toml:"fit-games" range:"0 100000" comment:"The games that the leader plays in a generation, whose positions all genomes learn from."`
	FitBuffer   int     `toml:"fit-buffer" range:"0 200000" comment:"How many of the leader's games are kept to learn from."`
	FitDepth    int     `toml:"fit-depth" range:"0 64" comment:"The plies that the leader searches in its games."`
	FitExplore  float64 `toml:"fit-explore" range:"0 1" comment:"The chance that the leader plays a random move, if that is above epsilon."`
	FitLambda   float64 `toml:"fit-lambda" range:"0 1" comment:"λ: how much of a position's target comes from the next one's, instead of from its own search."`
	FitDiscount float64 `toml:"fit-discount" range:"0 1" comment:"γ: what a value keeps for each move that lies between."`
	FitMargin   float64 `toml:"fit-margin" range:"0 1" comment:"How much of a game's reward is its margin, instead of who won."`
}

// FitBudget lowers the games of a generation when the budget is too small for one.
func (s *Settings) FitBudget(isGiven func(key string) bool) (note string) {
	const generations = 4 // enough to show that a run works
	if s.Trials > 0 {
		return s.FitTrials(s.FitGames, isGiven)
	}
	if s.Budget == 0 || s.LearningGames() >= s.FitGames || isGiven("fit-games") {
		return ""
	}
	s.FitGames = max(1, s.LearningGames()/generations)
	return fmt.Sprintf("A generation is lowered to %d games, to fit the budget.", s.FitGames)
}

// Start returns the state before the first generation.
func (s *Settings) Start(_ context.Context, task *learn.Task) (learn.State, learn.Plan, error) {
	if s.FitRate == 0 || s.FitDiscount == 0 || min(s.FitGames, s.FitBuffer, s.FitDepth) == 0 {
		return nil, learn.Plan{}, errors.New("lamarck needs fit-rate, fit-games, fit-buffer, fit-depth and fit-discount: begin with --recipe lamarck")
	}
	td := selfplay.TD{
		Depth:   s.FitDepth,
		Explore: s.FitExplore,
		Return:  learn.Return{Discount: s.FitDiscount, Steps: math.MaxInt, Lambda: s.FitLambda},
		Rewards: task.Survey().Rewards(1, s.FitMargin),
	}
	population, err := evolve.NewPopulation(&s.Settings, task, true)
	return &state{Population: population, settings: s, task: task, td: td}, s.Plan(s.FitGames), err
}
