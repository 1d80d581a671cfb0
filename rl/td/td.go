// Package td learns a pattern network by self-play, with TD(λ) (Sutton, 1988).
//
// Tables forget little of one position when they learn another, so they need no replay buffer and no target network.
package td

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/learn/selfplay"
	"github.com/spar/spar/models"
	"github.com/spar/spar/rl"
)

// state is all that a run knows between two steps.
type state struct {
	*run
	Network *models.Model
	Fitter  models.PatternFitter
	Player  *models.Model // under Lag, the Network as it was a round earlier
}

// run is the settings, resolved for one game.
type run struct {
	*Settings
	*rl.Trainer
	task    *learn.Task
	initial *models.Model
	rewards learn.Rewards
}

// Start returns the state before the first step.
func (s *Settings) Start(ctx context.Context, task *learn.Task) (learn.State, learn.Plan, error) {
	trainer, err := rl.NewTrainer(ctx, &s.Settings, task)
	if err != nil {
		return nil, learn.Plan{}, err
	}
	initial, err := s.initialModel(task)
	if err != nil {
		return nil, learn.Plan{}, err
	}
	rewards := task.Survey().Rewards(float64(initial.Tuples.Vectors.Scale), s.Margin)
	r := &run{Settings: s, Trainer: trainer, task: task, initial: initial, rewards: rewards}
	return &state{run: r, Network: initial}, trainer.Plan(), nil
}

// Step is a round of TD(λ), on weights that are frozen while the games are played.
func (t *state) Step(ctx context.Context) (learn.Report, error) {
	if t.task.Round() < 0 {
		return t.pretrain(ctx)
	}
	td, rate := t.schedule()

	// Play, ε-greedily. The search that chooses each move also gives its position a target.
	played, err := td.Play(ctx, t.task, cmp.Or(t.Player, t.Network), t.task.StepGames())
	if err != nil {
		return learn.Report{}, err
	}

	// Under a lag, the next round need not wait for what this one teaches.
	if t.Lag {
		t.Player = t.Network
		next, _ := t.schedule()
		wait, err := next.PlayEarly(ctx, t.task, t.Player, t.task.StepGames())
		if err != nil {
			return learn.Report{}, err
		}
		defer wait()
	}

	// Gradient descent towards the targets. It is short, and the round is worth saving once it is played.
	ctx = context.WithoutCancel(ctx)
	byGame, err := selfplay.Examples(ctx, t.task, played)
	if err != nil {
		return learn.Report{}, err
	}
	examples := slices.Concat(byGame...)
	var loss float64
	for range t.Epochs {
		t.Network, loss, err = t.Fit(ctx, t.descent(rate), t.Network, examples, t.task.Random)
		if err != nil {
			return learn.Report{}, err
		}
	}
	return t.Report(t.Network, loss), nil
}

// schedule returns how the next round is played, and its learning rate.
func (r *run) schedule() (td selfplay.TD, rate float64) {
	td = selfplay.TD{
		Depth:   cmp.Or(r.PlayDepth, r.Depth),
		Explore: r.Exploration(),
		Solve:   r.Solve,
		Return:  learn.Return{Discount: r.Discount, Steps: r.Steps, Lambda: r.Lambda},
		Rewards: r.rewards,
	}
	if r.DeepAfter == 0 || r.task.Games < r.DeepAfter {
		return td, r.LearningRate
	}
	// A deeper search is right more often, so its own value counts for more, and there is less left to learn.
	td.Depth++
	td.Lambda *= td.Lambda
	return td, r.LearningRate / 2
}

func (t *state) descent(rate float64) rl.Descent {
	return rl.Descent{Fitter: &t.Fitter, Rate: rate, Batch: t.Batch}
}

func (t *state) pretrain(ctx context.Context) (learn.Report, error) {
	network, loss, err := t.LearnFromRecords(ctx, t.descent(t.LearningRate), t.Network, t.rewards)
	t.Network = network
	return t.Report(network, loss), err
}

// Finalists returns the newest network. Its rates have fallen, so it needs no averaging.
func (t *state) Finalists(context.Context) ([]*models.Model, error) {
	return []*models.Model{t.Network}, nil
}

// Restored checks a state that has been read from a checkpoint.
func (t *state) Restored() error {
	if t.Network == nil || !t.Network.SameShape(t.initial) || t.Player != nil && !t.Player.SameShape(t.initial) {
		return errors.New("its network has another shape")
	}
	return nil
}
