package rl

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// tdState is all that a run of a pattern network knows between two steps. Tables forget little of one
// position when they learn another, so they need no replay buffer and no target network.
type tdState struct {
	*run
	Online *models.Model
	Adam   models.Adam
}

// Step is a pass over some game records, or a round of TD(λ).
func (t *tdState) Step(ctx context.Context) (learn.Report, error) {
	step := t.round
	if t.task.Step < t.pretraining() {
		step = t.learnFromRecords
	}
	loss, err := step(ctx)
	return t.report(outcome{leader: t.Online, loss: loss}), t.explain(err)
}

// round is TD(λ) (Sutton, 1988), on weights that are frozen while the games are played.
func (t *tdState) round(ctx context.Context) (loss float64, err error) {
	td := learn.TD{
		Depth:   cmp.Or(t.PlayDepth, t.Depth),
		Explore: t.exploration(),
		Solve:   t.Solve,
		Return:  learn.Return{Discount: t.Discount, Steps: t.Steps, Lambda: t.Lambda},
		Rewards: t.rewards,
	}
	rate := t.LearningRate
	if t.DeepAfter > 0 && t.task.Games >= t.DeepAfter {
		// A deeper search is right more often, so its own value counts for more, and there is less left to learn.
		td.Depth++
		td.Lambda *= td.Lambda
		rate /= 2
	}

	// Play, ε-greedily. The search that chooses each move also gives its position a target.
	played, err := t.task.Experience(ctx, t.Online, t.task.StepGames(), td)
	if err != nil {
		return 0, err
	}

	// Gradient descent towards the targets. It is short, and the round is worth saving once it is played.
	ctx = context.WithoutCancel(ctx)
	byGame, err := t.task.Examples(ctx, played)
	examples := slices.Concat(byGame...)
	for epoch := 0; epoch < t.Epochs && err == nil; epoch++ {
		t.Online, loss, err = t.fit(ctx, &t.Adam, t.Online, examples, t.fitOptions(rate, t.Batch), t.task.Random)
	}
	return loss, err
}

func (t *tdState) learnFromRecords(ctx context.Context) (loss float64, err error) {
	t.Online, loss, err = t.fitRecords(ctx, &t.Adam, t.Online)
	return loss, err
}

// Finalists returns the newest network. Its rates have fallen, so it needs no averaging.
func (t *tdState) Finalists(context.Context) ([]*models.Model, error) {
	return []*models.Model{t.Online}, nil
}

// Restored checks a state that has been read from a checkpoint.
func (t *tdState) Restored() error {
	if t.Online == nil || !t.Online.SameShape(t.initial) {
		return errors.New("its network has another shape")
	}
	return nil
}
