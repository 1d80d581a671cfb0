// Package cmaes learns the weights of a fixed network by CMA-ES, the evolution strategy of Hansen and Ostermeier (2001).
//
// It uses only what package learn offers to any learner.
package cmaes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Settings say how to search. They are a [learn.Learner], and package recipes gives good ones.
type Settings struct {
	learn.Settings

	Generations int `toml:"generations" flag:"evolve for N generations" length:"true" range:"0 10000000" comment:"The generations to evolve; 0 goes on until the budget is spent."`
	Population  int `toml:"population" flag:"keep N genomes" range:"4 10000" comment:"λ: the offspring of a generation, whose better half makes the next mean."`
	Trials      int `toml:"trials" flag:"play N games with each genome in each generation" range:"1 100000" comment:"The games that each offspring plays."`

	Hidden     []int   `toml:"hidden" needs:"no init" range:"1 4096" comment:"The width of each hidden layer. With none the network is linear."`
	Sigma      float64 `toml:"sigma" range:"1e-9 1000" comment:"σ: the standard deviation of each weight at first."`
	Covariance string  `toml:"covariance" oneof:"auto full diagonal" comment:"full learns how weights vary together, and diagonal only how far each does. auto is full up to 200 weights."`
	Active     bool    `toml:"active" comment:"The active update: the distribution also narrows in the directions of the worse half."`
	Margin     float64 `toml:"margin" range:"0 1" comment:"How much of a game's reward is its margin, instead of who won."`
}

const (
	// usualFull is the most weights whose full covariance is learned unasked. It takes about their square in offspring.
	usualFull = 200
	// A generation costs the cube of the weights with a full covariance, and otherwise all its offspring's in memory.
	mostFull, mostInGeneration = 2000, 20_000_000
)

// Start returns the first search distribution, around the initial model or a new network.
func (s *Settings) Start(_ context.Context, task *learn.Task) (learn.State, learn.Plan, error) {
	plan := learn.Plan{Games: s.Population * s.Trials, Steps: s.Generations, Unit: "generation"}
	network, err := s.network(task)
	if err != nil {
		return nil, plan, err
	}
	size := network.Size()
	isDiagonal := s.Covariance == "diagonal" || s.Covariance == "auto" && size > usualFull
	switch {
	case !isDiagonal && size > mostFull:
		return nil, plan, fmt.Errorf("a full covariance of %d weights is past the limit of %d: set covariance=diagonal", size, mostFull)
	case size*s.Population > mostInGeneration:
		return nil, plan, fmt.Errorf("%d offspring of %d weights are past the limit of %d in all: take a smaller network or population",
			s.Population, size, mostInGeneration)
	}
	var mean []float64
	for _, weight := range network.Weights() {
		mean = append(mean, float64(weight))
	}
	return &state{
		settings: s, task: task, network: network, rewards: task.Survey().Rewards(1, s.Margin),
		Strategy: newStrategy(mean, s.Sigma, isDiagonal),
	}, plan, nil
}

// network returns the model whose weights are searched. A linear one has one weight for an input and its mirror images.
func (s *Settings) network(task *learn.Task) (*models.Model, error) {
	if task.Init != nil {
		return task.InitialModel(), nil
	}
	if len(s.Hidden) > 0 {
		return task.NewMLP(s.Hidden, models.Linear)
	}
	inputs, err := task.Inputs.Distinct(task.Game)
	model, output := task.NewModel(), len(task.Inputs.Names(task.Game))
	model.Graph = &models.Graph{Nodes: []models.Node{{Activation: models.Linear}}}
	for _, input := range inputs {
		model.Graph.Links = append(model.Graph.Links, models.Link{From: input, To: output})
	}
	return model, err
}

type state struct {
	settings *Settings
	task     *learn.Task
	network  *models.Model
	rewards  learn.Rewards

	Strategy strategy
}

func (c *state) model(point []float64) *models.Model {
	weights := make([]float32, len(point))
	for i, x := range point {
		weights[i] = float32(x)
	}
	return c.network.WithWeights(weights)
}

// Step is one generation: all offspring play the same games, and the distribution moves towards the better half.
func (c *state) Step(ctx context.Context) (learn.Report, error) {
	offspring := c.Strategy.ask(c.settings.Population, c.task.Random)
	candidates := make([]*models.Model, len(offspring))
	for k, o := range offspring {
		candidates[k] = c.model(o.x)
	}
	results, err := c.task.Play(ctx, candidates, c.settings.Trials)
	if err != nil {
		return learn.Report{}, err
	}
	fitness := make([]float64, len(results))
	for k, result := range results {
		fitness[k] = result.All().Mean(func(game arena.Outcome) float64 { return c.rewards.Of(int(game.Sign), int(game.Margin)) })
	}
	next := c.Strategy.tell(rank(offspring, fitness), c.settings.Active)
	// Where all are equal there is nothing to learn. Where σ has wandered far, as it may when only the ratios of the
	// weights matter, the distribution stays as it is until it can turn back.
	if slices.Min(fitness) < slices.Max(fitness) && isSound(next) {
		c.Strategy = next
	}
	least, greatest := c.Strategy.deviations()
	return learn.Report{
		Leader: c.model(c.Strategy.Mean),
		Metrics: []learn.Metric{
			{Name: "best_fitness", Value: slices.Max(fitness)},
			{Name: "sigma", Value: c.Strategy.Sigma},
			{Name: "least_deviation", Value: least},
			{Name: "greatest_deviation", Value: greatest},
		},
	}, nil
}

// rank returns the offspring with the fittest first.
func rank(offspring []sample, fitness []float64) (ranked []sample) {
	order := make([]int, len(offspring))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(fitness[b], fitness[a]) })
	for _, k := range order {
		ranked = append(ranked, offspring[k])
	}
	return ranked
}

// isSound reports whether a strategy's offspring have weights that an evaluator can add up.
func isSound(s strategy) bool {
	const smallest, largest = 1e-12, 1e4
	least, greatest := s.deviations()
	return least > smallest && greatest < largest && math.Sqrt(dot(s.Mean, s.Mean)) < 100*largest
}

// Finalists returns the mean. It is better than its luckiest offspring, which is only a noisy copy of it.
func (c *state) Finalists(context.Context) ([]*models.Model, error) {
	return []*models.Model{c.model(c.Strategy.Mean)}, nil
}

// Restored checks a state that has been read from a checkpoint.
func (c *state) Restored() error {
	s, n := c.Strategy, c.network.Size()
	fits := len(s.Mean) == n && len(s.C) == n && len(s.PathSigma) == n && len(s.PathC) == n
	for i, row := range s.C {
		fits = fits && len(row) == s.rowLength(i)
	}
	if !fits {
		return errors.New("its distribution has another shape")
	}
	return nil
}

// FitBudget lowers the population, and the trials, when the budget is too small for one generation.
func (s *Settings) FitBudget(isGiven func(key string) bool) (note string) {
	const fewest = 4 // offspring, so that the better half has a spread
	return s.FitGeneration(&s.Population, &s.Trials, fewest, learn.FewTrials, func() int { return s.Population * s.Trials }, isGiven)
}
