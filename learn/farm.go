package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/gobs"
)

// Farm is an [arena.Venue] whose machines also do parts of a step.
type Farm interface {
	// Machines returns how many have lately been heard from.
	Machines() int
	// DoParts has [Run.DoPart] called for each part, on runs with the same settings.
	DoParts(ctx context.Context, checkpoint []byte, parts [][]byte) (results [][]byte, err error)
}

// Divider is a state whose steps have parts that a [Farm] can do. The run must learn the same with a farm as without.
type Divider interface {
	// DoPart is called on a copy of the state, as it stood at [Delegate]. It usually calls [Answer].
	DoPart(ctx context.Context, part []byte) (result []byte, err error)
}

// Machines returns the number of other machines that do parts of steps, which is 0 without a [Farm].
func (t *Task) Machines() int {
	if farm, is := t.venue.(Farm); is {
		return farm.Machines()
	}
	return 0
}

// Delegate has the task's Machines do some parts. They travel by gob. A run can be saved meanwhile, as in [Task.Play].
func Delegate[Result, Part any](ctx context.Context, t *Task, parts []Part) ([]Result, error) {
	farm, is := t.venue.(Farm)
	if !is || t.Step == 0 {
		return nil, faultf("the learner delegates in its first step, or with no machines")
	}
	checkpoint, err := t.snapshot().encode()
	sent := make([][]byte, len(parts))
	for i := 0; i < len(parts) && err == nil; i++ {
		sent[i], err = gobs.Encode(parts[i])
	}
	if err != nil {
		return nil, err
	}
	answers, err := farm.DoParts(ctx, checkpoint, sent)
	results := make([]Result, len(answers))
	for i := 0; i < len(answers) && err == nil; i++ {
		results[i], err = gobs.Decode[Result](answers[i])
	}
	return results, err
}

// Answer is the other end of [Delegate].
func Answer[Result, Part any](ctx context.Context, message []byte, do func(context.Context, Part) (Result, error)) ([]byte, error) {
	part, err := gobs.Decode[Part](message)
	if err != nil {
		return nil, err
	}
	result, err := do(ctx, part)
	if err != nil {
		return nil, err
	}
	return gobs.Encode(result)
}

// DoPart does a part of a step, for the run that gave a checkpoint.
func (r *Run) DoPart(ctx context.Context, checkpoint, part []byte) ([]byte, error) {
	divider, is := r.State.(Divider)
	if !is {
		return nil, errors.New("the learner's steps have no parts")
	}
	if err := r.restore(checkpoint); err != nil {
		return nil, fmt.Errorf("the run's state is damaged: %w", err)
	}
	r.Task.beginStep()
	return divider.DoPart(ctx, part)
}

// SteadySteps returns for how many steps, counting this one, the run goes on with opponents that are known now.
// So many can be played without waiting for a leader.
func (t *Task) SteadySteps() int {
	s, left := t.settings, t.steps-t.Round()
	hasFame := slices.Contains(s.Opponents, Fame)
	switch {
	case t.leader != nil && (slices.Contains(s.Opponents, Self) || len(t.Hall) == 0):
		return 1
	case hasFame:
		return min(left, s.FameEvery-t.Round()%s.FameEvery)
	}
	return left
}

// Advance takes the task of a part to the next of its SteadySteps.
func (t *Task) Advance() {
	t.Step++
	t.beginStep()
}

func (t *Task) beginStep() {
	t.reseed()
	t.tally, t.schedules, t.playsLeader = arena.Tally{}, 0, false
}
