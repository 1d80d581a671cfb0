// Learner adds a way to learn to Spar: a hill climber, with the command climb.
package main

import (
	"context"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Climb is the learner: the settings that all share, and its own.
type Climb struct {
	learn.Settings
	Neighbours int     `toml:"neighbours" range:"1 1000" flag:"try N neighbours in each step" comment:"The models tried in a step."`
	Games      int     `toml:"games-each" range:"2 10000" comment:"The games that each of them plays, and the best so far too."`
	Sigma      float64 `toml:"sigma" range:"0 100" comment:"The standard deviation of the noise that makes a neighbour."`
}

// Start returns the state before the first step, and the size of a step.
func (c *Climb) Start(_ context.Context, task *learn.Task) (learn.State, learn.Plan, error) {
	plan := learn.Plan{Games: (1 + c.Neighbours) * c.Games}
	if task.Init != nil {
		start := *task.Init
		start.Depth = c.Depth
		return &climber{settings: c, task: task, Best: &start}, plan, nil
	}
	linear, err := task.NewMLP(nil, models.Tanh)
	if err != nil {
		return nil, plan, err
	}
	zeros := make([]float32, linear.Size())
	return &climber{settings: c, task: task, Best: linear.WithWeights(zeros)}, plan, nil
}

// climber is the state. Its exported fields are the checkpoint.
type climber struct {
	settings *Climb
	task     *learn.Task
	Best     *models.Model
}

// Step has the best model and some neighbours play the same games, and keeps the one with the widest margin.
func (c *climber) Step(ctx context.Context) (learn.Report, error) {
	candidates := []*models.Model{c.Best}
	for range c.settings.Neighbours {
		weights := c.Best.Weights()
		for i := range weights {
			weights[i] += float32(c.task.Random.Normal(c.settings.Sigma))
		}
		candidates = append(candidates, c.Best.WithWeights(weights))
	}
	results, err := c.task.Play(ctx, candidates, c.settings.Games)
	if err != nil {
		return learn.Report{}, err
	}
	best := 0
	for i := range results {
		if margin(results[i]) > margin(results[best]) {
			best = i
		}
	}
	c.Best = candidates[best]
	return learn.Report{Leader: c.Best, Metrics: []learn.Metric{{Name: "margin", Value: margin(results[best])}}}, nil
}

func margin(results learn.Results) float64 {
	return results.All().Mean(func(game arena.Outcome) float64 { return float64(game.Margin) })
}

// Finalists returns the candidates for champion.
func (c *climber) Finalists(context.Context) ([]*models.Model, error) {
	return []*models.Model{c.Best}, nil
}

func newClimb() *Climb {
	c := &Climb{Settings: learn.Defaults(), Neighbours: 9, Games: 8, Sigma: 0.3}
	c.Inputs = "features" // blind steps find their way among a few weights, and not among hundreds
	return c
}

func main() {
	cli.Main(cli.Games(othello.Game, checkers.Game), cli.Learner("climb", "climb towards better weights, a step at a time", newClimb()))
}
