package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/models"
)

// Learn takes a learner through a whole run.
func Learn(ctx context.Context, learner Learner, env Env) (Result, error) {
	run, err := Prepare(ctx, learner, env)
	if err != nil {
		return Result{}, err
	}
	return run.Finish(ctx, env.Venue, env.Report)
}

// Run is a run that is ready for its next step.
type Run struct {
	Task  *Task
	State State

	playOffGames int
	metrics      []string // their names, or nil before the first step in this process
	timer        *timer   // nil without a Time
}

// Prepare finds what would stop a run, and reads all that it needs.
func Prepare(ctx context.Context, learner Learner, env Env) (*Run, error) {
	if err := settings.Validate(learner); err != nil {
		return nil, Fault{err}
	}
	if err := settings.Of(learner).Check(); err != nil {
		return nil, err
	}
	task, err := newTask(ctx, learner.Shared(), env)
	if err != nil {
		return nil, err
	}
	task.hasPlayOff = HasPlayOff(learner)
	r := &Run{Task: task}
	if task.settings.Time > 0 {
		r.timer = newTimer(env)
	}
	if r.State, task.plan, err = learner.Start(ctx, task); err != nil {
		return nil, err
	}
	if err := checkState(r.State); err != nil {
		return nil, err
	}
	task.state = r.State
	if err := r.divideBudget(learner); err != nil {
		return nil, err
	}
	if env.Resume == nil {
		return r, nil
	}
	if err := r.restore(env.Resume); err != nil {
		return nil, fmt.Errorf("the checkpoint is damaged, or of another run: %w", err)
	}
	if r.hasCutStep() { // a longer run takes that step whole, so this one begins again
		env.Resume = nil
		return Prepare(ctx, learner, env)
	}
	if task.Round() > task.steps {
		return nil, fmt.Errorf("the run already has %d %ss, and these settings allow only %d", task.Round(), task.plan.unit(), task.steps)
	}
	return r, nil
}

// Finish takes the steps that are left, and holds the play-off. The venue and report are as in [Env], and may be nil.
func (r *Run) Finish(ctx context.Context, venue arena.Venue, report func(Progress) error) (Result, error) {
	t := r.Task
	if venue != nil {
		t.venue = venue
	}
	for t.Round() < t.steps {
		progress, err := r.step(ctx)
		if err == nil && r.timer != nil {
			err = r.keepTime(ctx, &progress)
		}
		if err == nil && report != nil {
			err = report(progress)
		}
		if err != nil {
			return Result{}, err
		}
	}
	finalists, err := r.finalists(ctx)
	if err != nil {
		return Result{}, err
	}
	result, err := t.playOff(ctx, finalists, r.playOffGames)
	if err != nil {
		return Result{}, err
	}
	// Gob reads an empty list of features as nil, which an agent file would write differently.
	champion := *result.Champion
	champion.Inputs = t.Inputs
	result.Champion = &champion
	result.Games += t.Games
	if state, has := r.State.(Genealogist); has && !result.KeptInit {
		result.Ancestry = state.Ancestry(result.Champion)
	}
	if state, has := r.State.(Multiobjective); has {
		result.Front, err = state.Front(ctx)
	}
	return result, err
}

// Planned returns the games that the run will have played when its play-off begins. Under a Time that is not yet known, and 0.
func (r *Run) Planned() int {
	if r.Task.steps == untilTimeIsUp {
		return 0
	}
	return r.Task.steps * r.Task.plan.Games
}

// Untrained returns the model that a run which has taken no step begins with, or nil if its learner has none.
func (r *Run) Untrained(ctx context.Context) (*models.Model, error) {
	finalists, err := r.askForFinalists(ctx)
	return append(finalists, nil)[0], err
}

// askForFinalists shows the state the same task whether the last step was taken or restored.
func (r *Run) askForFinalists(ctx context.Context) ([]*models.Model, error) {
	r.Task.reseed()
	r.Task.tally = arena.Tally{Games: r.Task.plan.Games} // which leaves no games to play
	return r.State.Finalists(ctx)
}

func (r *Run) finalists(ctx context.Context) ([]*models.Model, error) {
	finalists, err := r.askForFinalists(ctx)
	if err == nil && (len(finalists) == 0 || slices.Contains(finalists, nil)) {
		return nil, faultf("the learner gave no finalists, or a nil one")
	}
	return finalists, err
}

func (r *Run) step(ctx context.Context) (Progress, error) {
	t := r.Task
	t.beginStep()
	report, err := r.State.Step(ctx)
	if err != nil {
		return Progress{}, err
	}
	if report.Leader == nil {
		return Progress{}, faultf("the learner's step %d gave no leader", t.Step+1)
	}
	if err := r.checkMetrics(report.Metrics); err != nil {
		return Progress{}, faultf("the learner's step %d: %w", t.Step+1, err)
	}
	t.Step++
	t.induct(report.Leader)
	t.keepForPlayOff(report.Leader)
	t.leader = nil
	if t.playsLeader {
		t.leader = report.Leader
	}
	return Progress{
		Report:     report,
		Step:       t.Step,
		Games:      t.Games,
		Planned:    r.Planned(),
		Tally:      t.tally,
		Checkpoint: t.snapshot().encode,
	}, nil
}

// reseed gives the task the random numbers that follow from the seed and the steps done.
func (t *Task) reseed() { t.Random = random.New(t.settings.Seed, random.Sampling, uint64(t.Round())) }

// checkMetrics checks that a step's metrics can be columns of the run's table, and notes their names.
func (r *Run) checkMetrics(metrics []Metric) error {
	names := []string{}
	for _, metric := range metrics {
		if slices.Contains(SharedColumns(), metric.Name) {
			return fmt.Errorf("the metric %q has the name of a column that every run has: rename it", metric.Name)
		}
		if slices.Contains(names, metric.Name) {
			return fmt.Errorf("two metrics are named %q: rename one", metric.Name)
		}
		names = append(names, metric.Name)
	}
	if r.metrics != nil && !slices.Equal(names, r.metrics) {
		return fmt.Errorf("its metrics are %q, and were %q: give the same at every step, with NaN for no value", names, r.metrics)
	}
	r.metrics = names
	return nil
}

// induct puts a leader into the hall of fame, if it is time to.
func (t *Task) induct(leader *models.Model) {
	s := t.settings
	if slices.Contains(s.Opponents, Fame) && t.Round() > 0 && t.Round()%s.FameEvery == 0 {
		stay := t.Hall[:min(len(t.Hall), s.Fame-1)]
		t.Hall = append([]*models.Model{leader}, stay...)
	}
}
