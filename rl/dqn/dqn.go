// Package dqn learns an evaluator by deep Q-learning (Mnih and others, 2015).
//
// The network values positions, for the side to move, and Q of a move is the value of the position
// that it leads to. So a game needs no fixed set of actions, and the result is an ordinary evaluator.
package dqn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/rl"
)

// run is the settings, resolved for one game.
type run struct {
	*Settings
	*rl.Trainer
	task    *learn.Task
	initial *models.Model
}

// State is all that a run knows between two steps.
type State struct {
	*run
	Online  *models.Model   // the newest network
	Target  *models.Model   // an earlier one, whose values the returns end in
	Average *models.Model   // the running mean of Online, which is steadier
	Kept    []*models.Model // earlier Averages, the latest first
	Fitter  models.Fitter
	Memory  []learn.Episode // the replay buffer, the oldest first
}

// Start returns the state before the first step.
func (s *Settings) Start(ctx context.Context, task *learn.Task) (learn.State, learn.Plan, error) {
	q, err := s.NewState(ctx, task)
	if err != nil {
		return nil, learn.Plan{}, err
	}
	return q, q.Plan(), nil
}

// NewState is Start for an algorithm that builds on this one.
func (s *Settings) NewState(ctx context.Context, task *learn.Task) (*State, error) {
	if s.Output == string(models.Tanh) && s.Reward > 1 {
		return nil, fmt.Errorf("tanh cannot reach a reward of %v: set output=linear", s.Reward)
	}
	trainer, err := rl.NewTrainer(ctx, &s.Settings, task)
	if err != nil {
		return nil, err
	}
	initial, err := s.initialModel(task)
	if err != nil {
		return nil, err
	}
	r := &run{Settings: s, Trainer: trainer, task: task, initial: initial}
	return &State{run: r, Online: initial, Target: initial, Average: initial, Fitter: models.NewFitter(initial)}, nil
}

// Step is a round of Q-learning, on weights that are frozen while the games are played.
func (q *State) Step(ctx context.Context) (learn.Report, error) {
	if q.task.Round() < 0 {
		return q.pretrain(ctx)
	}

	// Play, ε-greedily.
	fresh, err := q.play(ctx)
	if err != nil {
		return learn.Report{}, err
	}

	// Experience replay: learn from the new games, and from some old ones.
	examples, err := q.examples(ctx, slices.Concat(fresh, q.sampleMemory(len(fresh))))
	if err != nil {
		return learn.Report{}, err
	}
	q.store(fresh)

	// Gradient descent towards the returns.
	var loss float64
	for range q.Epochs {
		q.Online, loss, err = q.Fit(ctx, q.descent(), q.Online, examples, q.task.Random)
		if err != nil {
			return learn.Report{}, err
		}
	}

	// Renew the target network now and then.
	rounds := q.task.Round() + 1
	if rounds%q.TargetEvery == 0 {
		q.Target = q.Online
	}
	q.average(rounds)
	return q.Report(q.Average, loss), nil
}

func (q *State) descent() rl.Descent {
	return rl.Descent{Fitter: q.Fitter, Rate: q.LearningRate, Batch: q.Batch}
}

func (q *State) pretrain(ctx context.Context) (learn.Report, error) {
	model, loss, err := q.LearnFromRecords(ctx, q.descent(), q.Online, learn.Rewards{Win: q.Reward})
	q.Online, q.Target, q.Average = model, model, model
	return q.Report(model, loss), err
}

// play plays a round's games with the newest network.
func (q *State) play(ctx context.Context) ([]learn.Episode, error) {
	learner, err := agents.FromModel(q.task.Game, "the learner", q.Online)
	if err != nil {
		return nil, err
	}
	learner.Options = q.task.Options()
	learner.Depth = cmp.Or(q.PlayDepth, q.Depth)
	learner.Epsilon = max(q.Epsilon, q.Exploration())
	return q.task.Episodes(ctx, learner, q.task.StepGames())
}

// sampleMemory draws old games from the replay buffer, to go with some new ones.
func (q *State) sampleMemory(fresh int) (old []learn.Episode) {
	for range int(q.Replay * float64(min(fresh, len(q.Memory)))) {
		old = append(old, q.Memory[q.task.Random.IntN(len(q.Memory))])
	}
	return old
}

// store adds games to the replay buffer. It keeps their moves and not their positions: those are
// far smaller, and replaying them gives every position's children, which Q-learning needs.
func (q *State) store(episodes []learn.Episode) {
	q.Memory = append(q.Memory, episodes...)
	q.Memory = q.Memory[max(0, len(q.Memory)-q.Buffer):]
}

// average moves the running mean towards the newest network, and sets some means aside for the
// play-off. Their spacing grows with the run, so they cover about its second half wherever it ends.
func (q *State) average(rounds int) {
	const (
		recent = 8 // early in a run the mean covers only its last eighth, or it would lag behind
		kept   = 6 // which with the two newest networks makes three rounds of halving
	)
	window := min(q.Averaging, 1+(rounds-1)/recent)
	q.Average = q.Average.Towards(q.Online, 1/float32(window))

	spacing := 1 << bits.Len(uint(rounds/16))
	if rounds%spacing == 0 && q.PlayOff > 0 {
		q.Kept = append([]*models.Model{q.Average}, q.Kept[:min(len(q.Kept), kept-1)]...)
	}
}

// Finalists returns the candidates for champion, the likeliest first.
func (q *State) Finalists(context.Context) ([]*models.Model, error) {
	return slices.Concat([]*models.Model{q.Average, q.Online}, q.Kept), nil
}

// Restored checks a state that has been read from a checkpoint.
func (q *State) Restored() error {
	if q.Fitter == nil {
		return errors.New("it has no fitter")
	}
	for _, m := range slices.Concat([]*models.Model{q.Online, q.Target, q.Average}, q.Kept, q.task.Hall) {
		if m == nil || !m.SameShape(q.initial) {
			return errors.New("its networks have another shape")
		}
	}
	return nil
}
