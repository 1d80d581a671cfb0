package learn_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// drifter is a learner on a clock of its own. A step takes a second, and its end half as long as all its steps.
type drifter struct {
	learn.Settings
	now *float64
}

type drift struct {
	now   *float64
	task  *learn.Task
	Model *models.Model
}

func (d *drifter) Start(_ context.Context, task *learn.Task) (learn.State, learn.Plan, error) {
	model, err := task.NewMLP(nil, models.Tanh)
	return &drift{now: d.now, task: task, Model: model}, learn.Plan{Games: 10}, err
}

func (d *drift) moved() *models.Model {
	weights := d.Model.Weights()
	weights[d.task.Random.IntN(len(weights))]++
	return d.Model.WithWeights(weights)
}

func (d *drift) Step(ctx context.Context) (learn.Report, error) {
	_, err := d.task.Play(ctx, []*models.Model{d.Model}, 10)
	*d.now++
	d.Model = d.moved()
	return learn.Report{Leader: d.Model}, err
}

func (d *drift) Finalists(context.Context) ([]*models.Model, error) {
	*d.now += float64(d.task.Step) / 2
	return []*models.Model{d.Model, d.moved()}, nil
}

func TestATimeCoversARunsEndAndItsBudgetRepeatsIt(t *testing.T) {
	for _, seconds := range []float64{0.1, 20, 100, 333} {
		learner := &drifter{Settings: learn.Defaults(), now: new(float64)}
		learner.Budget, learner.Time, learner.PlayOff = 0, seconds, 150
		budget, aside := 0, 0.0
		timed := must.Get(learn.Learn(t.Context(), learner, learn.Env{
			Game:  testgames.TicTacToe,
			Clock: func() float64 { return *learner.now },
			Report: func(p learn.Progress) error {
				budget, aside = p.Budget, aside+p.Aside
				return nil
			},
		}))
		if took := *learner.now - aside; math.Abs(took-seconds) > 1.5 {
			t.Errorf("a run of %v s took %v", seconds, took)
		}
		learner.Budget, learner.Time = budget, 0
		again := must.Get(learn.Learn(t.Context(), learner, learn.Env{Game: testgames.TicTacToe}))
		if again.Games != timed.Games || !slices.Equal(again.Champion.Weights(), timed.Champion.Weights()) {
			t.Errorf("a run of %v s played %d games, and its budget of %d gives another, of %d", seconds, timed.Games, budget, again.Games)
		}
	}
}
