package rl

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Trainer is the [Settings] of a run, resolved for its game.
type Trainer struct {
	settings *Settings
	task     *learn.Task
	records  []gameRecord
}

// NewTrainer reads the records to pretrain on.
func NewTrainer(ctx context.Context, s *Settings, task *learn.Task) (*Trainer, error) {
	t := &Trainer{settings: s, task: task}
	for _, name := range s.Pretrain {
		if err := t.readRecords(ctx, task.Env.Locate(name)); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Plan returns the steps of the run: any pretraining, and then rounds.
func (t *Trainer) Plan() learn.Plan {
	return learn.Plan{Games: t.settings.RoundGames, Divisible: true, Steps: t.settings.Rounds, Pretraining: t.pretrainingSteps(), Unit: "round"}
}

// Exploration returns the chance of a random move in the next round.
func (t *Trainer) Exploration() float64 {
	s := t.settings
	if t.task.Games >= s.ExploreGames {
		return s.ExploreEnd
	}
	return s.Explore + (s.ExploreEnd-s.Explore)*float64(t.task.Games)/float64(s.ExploreGames)
}

// Descent is gradient descent on one model.
type Descent struct {
	Fitter models.Fitter
	Rate   float64
	Batch  int
}

// Fit makes one pass over some examples, which it shuffles. It returns the new model, and its loss on the way.
func (t *Trainer) Fit(ctx context.Context, d Descent, model *models.Model, examples []models.Example, rng learn.Random) (*models.Model, float64, error) {
	Shuffle(examples, rng)
	if t.settings.Augment || t.settings.Symmetric {
		for i := range examples {
			examples[i].Symmetry = rng.IntN(len(t.task.Game.Symmetries()))
		}
	}
	options := models.FitOptions{Rate: d.Rate, Batch: d.Batch, Workers: t.task.Env.Workers}
	model, loss, err := d.Fitter.Fit(ctx, t.task.Game, model, examples, options)
	if errors.Is(err, models.ErrDiverged) {
		err = fmt.Errorf("%w in step %d: start a run with a learning-rate below %v", err, t.task.Step+1, t.settings.LearningRate)
	}
	return model, loss, err
}

// Shuffle puts examples in a random order.
func Shuffle(examples []models.Example, rng learn.Random) {
	rand.New(rng).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
}

// Report returns what a step has to show.
func (t *Trainer) Report(leader *models.Model, loss float64) learn.Report {
	return learn.Report{Leader: leader, Metrics: []learn.Metric{{Name: "loss", Value: loss}, {Name: "explore", Value: t.Exploration()}}}
}
