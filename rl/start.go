package rl

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// run is the settings, resolved for one game.
type run struct {
	*Settings
	task       *learn.Task
	roundGames int
	initial    *models.Model
	course     course
	records    []gameRecord
}

// pretraining returns the steps before the first round.
func (r *run) pretraining() int { return r.lessons() + r.PretrainEpochs*r.stepsPerEpoch() }

// Start returns the state before the first step.
func (s *Settings) Start(ctx context.Context, task *learn.Task) (_ learn.State, plan learn.Plan, err error) {
	if s.Output == string(models.Tanh) && s.Reward > 1 {
		return nil, plan, fmt.Errorf("tanh cannot reach a reward of %v: set output=linear", s.Reward)
	}
	r := &run{Settings: s, task: task, roundGames: s.RoundGames}
	if s.Budget > 0 {
		r.roundGames = min(s.RoundGames, s.LearningGames())
	}
	if err := r.readRecords(ctx); err != nil {
		return nil, plan, err
	}
	if s.RoundGames == 0 && r.pretraining() == 0 {
		return nil, plan, errors.New("with no teacher and no pretrain, round-games must be at least 1")
	}
	if r.initial, err = r.initialModel(); err != nil {
		return nil, plan, err
	}
	q := &state{run: r, Online: r.initial, Target: r.initial, Average: r.initial}
	plan = learn.Plan{Games: r.roundGames, Steps: s.Rounds, Pretraining: r.pretraining(), Unit: "round"}
	return q, plan, q.prepareTeacher()
}

// initialModel returns the model that Init names, or a new one.
func (r *run) initialModel() (model *models.Model, err error) {
	output := models.Activation(r.Output)
	switch {
	case r.Model == nTuple && r.lessons() > 0:
		return nil, errors.New("the teacher cannot teach n-tuples: choose another model")
	case r.task.Init != nil:
		return r.inherit(r.task.Init)
	case r.Model == nTuple:
		model = r.task.NewModel()
		shape := models.TupleShape{Cells: r.TupleCells, Placements: r.Tuples, Phases: r.Phases}
		model.Tuples, err = models.NewTuples(r.task.Game, model.Inputs, shape, output)
	case r.Model == linear:
		model, err = r.task.NewMLP(nil, output)
	default:
		model, err = r.task.NewMLP(r.Hidden, output)
	}
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", r.Model, err)
	}
	return model, nil
}

// inherit returns a model of this run with the weights of an earlier one, whose shape the settings must keep.
func (r *run) inherit(earlier *models.Model) (*models.Model, error) {
	name := r.task.Env.Locate(r.Init)
	if earlier.Graph != nil {
		return nil, fmt.Errorf("init %q is an evolved network, which train cannot go on with: play against it with --opponent", name)
	}
	its := *r.Settings
	its.Adopt(earlier)
	if its.Model != r.Model || its.Output != r.Output || its.Phases != r.Phases || !slices.Equal(its.Hidden, r.Hidden) {
		return nil, fmt.Errorf("init %q was made with model=%s, hidden=%v, phases=%d and output=%s, which cannot change",
			name, its.Model, its.Hidden, its.Phases, its.Output)
	}
	model := *earlier
	model.Depth = r.Depth
	return &model, nil
}

// Restored checks a state that has been read from a checkpoint.
func (q *state) Restored() error {
	if (q.Judge != nil) != (q.lessons() > 0) {
		return errors.New("it has other steps")
	}
	for _, m := range slices.Concat([]*models.Model{q.Online, q.Target, q.Average}, q.Kept, q.task.Hall) {
		if m == nil || !m.SameShape(q.initial) {
			return errors.New("its networks have another shape")
		}
	}
	return nil
}
