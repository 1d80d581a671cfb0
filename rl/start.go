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
	task    *learn.Task
	initial *models.Model
	course  course
	records []gameRecord
	survey  learn.Survey
	rewards learn.Rewards
}

// pretraining returns the steps before the first round.
func (r *run) pretraining() int { return r.lessons() + r.PretrainEpochs*r.stepsPerEpoch() }

// Start returns the state before the first step.
func (s *Settings) Start(ctx context.Context, task *learn.Task) (_ learn.State, plan learn.Plan, err error) {
	if s.Model != pattern && s.Output == string(models.Tanh) && s.Reward > 1 {
		return nil, plan, fmt.Errorf("tanh cannot reach a reward of %v: set output=linear", s.Reward)
	}
	r := &run{Settings: s, task: task, rewards: learn.Rewards{Win: s.Reward}}
	if s.Model == pattern {
		r.survey = learn.NewSurvey(task.Game)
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
	plan = learn.Plan{Games: s.RoundGames, Divisible: true, Steps: s.Rounds, Pretraining: r.pretraining(), Unit: "round"}
	if s.Model == pattern {
		r.rewards = r.survey.Rewards(float64(r.initial.Tuples.Vectors.Scale), s.Margin)
		return &tdState{run: r, Online: r.initial}, plan, nil
	}
	q := &state{run: r, Online: r.initial, Target: r.initial, Average: r.initial}
	return q, plan, q.prepareTeacher()
}

// initialModel returns the model that Init names, or a new one.
func (r *run) initialModel() (model *models.Model, err error) {
	output := models.Activation(r.Output)
	shape := models.TupleShape{Cells: r.TupleCells, Placements: r.Tuples, Phases: r.Phases, Neighbourhoods: r.Neighbourhoods && r.Model == pattern}
	switch {
	case (r.Model == nTuple || r.Model == pattern) && r.lessons() > 0:
		return nil, errors.New("the teacher cannot teach n-tuples or patterns: choose another model")
	case r.task.Init != nil:
		return r.inherit(r.task.Init)
	case r.Model == nTuple:
		model = r.task.NewModel()
		model.Tuples, err = models.NewTuples(r.task.Game, model.Inputs, shape, output)
	case r.Model == pattern:
		model = r.task.NewModel()
		model.Tuples, err = models.NewPatterns(r.task.Game, model.Inputs, shape, r.Width, r.patternScale())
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

// patternScale is the usual size of a reward. One that comes from the margin is in the game's own unit.
func (r *run) patternScale() float32 {
	if r.Margin > 0 && r.survey.Margin > 0 {
		return float32(r.survey.Margin)
	}
	return 1
}

// inherit returns a model of this run with the weights of an earlier one, whose shape the settings must keep.
func (r *run) inherit(earlier *models.Model) (*models.Model, error) {
	name := r.task.Env.Locate(r.Init)
	if earlier.Graph != nil {
		return nil, fmt.Errorf("init %q is an evolved network, which train cannot go on with: play against it with --opponent", name)
	}
	its := *r.Settings
	its.Adopt(earlier)
	keepsShape := its.Model == r.Model && its.Phases == r.Phases && its.Width == r.Width && slices.Equal(its.Hidden, r.Hidden)
	if !keepsShape || its.Output != r.Output {
		return nil, fmt.Errorf("init %q was made with model=%s, hidden=%v, phases=%d, width=%d and output=%s, which cannot change",
			name, its.Model, its.Hidden, its.Phases, its.Width, its.Output)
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
