package runs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/journal"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/migrate"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/cputime"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// Status is how far a run has come.
type Status struct {
	Stage   string // the recipe of the stage that this is about, if it is not the run itself
	Step    int
	Games   int             // of training
	Done    float64         // the share of training, which never falls; it passes 1 during the play-off
	HeldOut *arena.Estimate // the latest point of the learning curve, if there is one
	// Measuring says how the champion is being measured, once it is. The Games are then those of that part.
	Measuring string
}

// saveEvery is the most work that a kill loses, beyond the games in hand. A large model is saved
// less often: after workPerSave times as long as saving takes, during which all cores but one wait.
const (
	saveEvery   = 2 * time.Second
	workPerSave = 50
)

type runner struct {
	*Folder
	checkpoint
	env       learn.Env
	game      *games.Game         // with the settings' MaxPlies
	survey    func() learn.Survey // of that, once the learner is prepared
	yardstick *agents.Agent       // once it is needed
	journal   journal.Venue
	watch     func(Status)

	part            string // of the champion's measuring, once that has begun
	gamesBeforePart int    // in the journal

	state  func() ([]byte, error) // the learner's, if it is newer than the checkpoint's
	saved  time.Time
	saving time.Duration // how long that took
	clock  stopwatch
	spent  float64 // the share of its limit of time, if it has one
	aside  float64 // what this process has counted as measuring, though the learner's loop spent it
}

func (r *runner) shared() *learn.Settings { return r.Config.Settings.Shared() }

// Run takes a run from wherever it stands to its end, and tells watch how it goes. Of the settings
// that it had, only its length may have changed.
func (f *Folder) Run(ctx context.Context, env learn.Env, watch func(Status)) (*measure.Summary, error) {
	r := &runner{Folder: f, env: env, watch: watch, saved: time.Now()}
	r.game = env.Game.WithMaxPlies(r.shared().MaxPlies)
	r.journal = journal.Venue{Inner: env.Venue, Workers: env.Workers, Games: &r.Journal, Keys: &r.JournalKeys, Rest: r.rest}
	if env.Venue == nil {
		r.journal.Inner = arena.New(r.game, env.Workers)
	}
	summary, err := r.run(ctx)
	_, isStageRescued := errors.AsType[Rescued](err)
	if errors.Is(err, files.ErrDeleted) && !isStageRescued {
		return nil, r.rescue(err)
	}
	return summary, err
}

func (r *runner) run(ctx context.Context) (*measure.Summary, error) {
	if err := r.restore(); err != nil {
		return nil, Refusal{err}
	}
	if r.Summary != nil {
		return r.Summary, r.publish()
	}
	staged, err := r.runStages(ctx)
	if err != nil {
		return nil, err
	}
	run, err := r.prepare(ctx, staged)
	if err != nil {
		return nil, Refusal{err}
	}
	r.survey = run.Task.Survey
	r.Format, r.Info.Format = migrate.Format, migrate.Format
	if len(r.Rows) > 0 && run.Task.Step < r.lastStep() { // it begins again
		r.Rows, r.Due, r.Learner = nil, nil, nil
	}
	r.SawUnseen = !r.shared().HoldOut && learn.ReadsGames(r.Config.Settings)
	if err := r.checkRoomForFront(run.State); err != nil {
		return nil, Refusal{err}
	}
	if err := r.writeConfig(); err != nil {
		return nil, err
	}
	if err := r.recordStart(ctx, run); err != nil {
		return nil, err
	}
	if err := r.measureDue(ctx); err != nil {
		return nil, err
	}
	venue, err := r.venue()
	if err != nil {
		return nil, err
	}
	result, err := run.Finish(ctx, venue, func(p learn.Progress) error { return r.record(ctx, p) })
	if err != nil {
		return nil, err
	}
	defer r.clock.measure()()
	finish := r.summarize
	if recipes.SequelOf(r.Config.Settings) != nil {
		finish = r.runSequel
	}
	summary, champion, err := finish(ctx, result)
	if err != nil {
		return nil, err
	}
	if err := r.replaceFront(summary.Front, result.Front); err != nil {
		return nil, err
	}
	summary.GamesPlayed += staged
	r.Summary, r.Champion, r.Ancestry = summary, champion, result.Ancestry
	r.journal.Clear()
	return r.Summary, r.save()
}

// summarize measures the result of a run that no stage follows, and returns its champion's file.
func (r *runner) summarize(ctx context.Context, result learn.Result) (*measure.Summary, []byte, error) {
	if r.shared().Time > 0 {
		lengths := r.Config.Lengths() // of which another has ended the run
		delete(lengths, "time")
		if err := r.setLengths(lengths); err != nil {
			return nil, nil, err
		}
	}
	var champion bytes.Buffer
	if err := result.Champion.Write(&champion); err != nil {
		return nil, nil, err
	}
	summary, err := r.examiner().Summarize(ctx, result)
	if err != nil {
		return nil, nil, err
	}
	summary.Decline = measure.DeclineOf(r.Rows)
	return summary, champion.Bytes(), nil
}

// Refusal says why a run cannot go on as asked. The folder is as it was.
type Refusal struct{ error }

func (r Refusal) Unwrap() error { return r.error }

// restore reads the checkpoint, and holds the settings against it.
func (r *runner) restore() (err error) {
	if r.checkpoint, err = readCheckpoint(r.path(checkpointFile)); err != nil {
		return err
	}
	err = r.adopt(r.Config.List())
	r.clock = stopwatch{learning: r.CPUSeconds, measuring: r.MeasuringSeconds, lapped: cputime.Seconds()}
	return err
}

// prepare returns the learner as it stands at the checkpoint, with the budget that its stages have left.
func (r *runner) prepare(ctx context.Context, staged int) (*learn.Run, error) {
	if run := r.Prepared; run != nil && r.shared().Time == 0 { // a time needs this runner's clock
		r.Prepared = nil
		return run, nil
	}
	learner := recipes.FirstStage(settings.Clone(r.Config.Settings))
	if s := learner.Shared(); s.Budget > 0 {
		s.Budget = max(s.Budget-staged, 1)
	}
	env := r.env
	env.Locate = r.Config.Locate
	isPrepared := false // until then it only repeats the warnings that were given as it began
	defer func() { isPrepared = true }()
	env.Warn = func(message string) {
		if isPrepared && r.env.Warn != nil {
			r.env.Warn(message)
		}
	}
	env.Clock = func() float64 {
		learning, _ := r.clock.read()
		return learning + r.aside
	}
	if r.Learner != nil && r.Format < migrate.Format && r.Config.Kind.NamesAlgorithm() {
		fresh, err := learn.Prepare(ctx, learner, env)
		if err != nil {
			return nil, err
		}
		if r.Learner, err = migrate.State(r.Learner, r.Config.Algorithm, fresh.Task); err != nil {
			return nil, fmt.Errorf("the checkpoint is damaged, or of another run: %w", err)
		}
	}
	env.Resume = r.Learner
	return learn.Prepare(ctx, learner, env)
}

// recordStart gives a new run its row for step 0, if its learner has a model by then.
func (r *runner) recordStart(ctx context.Context, run *learn.Run) error {
	if len(r.Rows) > 0 {
		return nil
	}
	untrained, err := run.Untrained(ctx)
	if err != nil || untrained == nil {
		return err
	}
	r.Columns, r.Due, r.Planned = nil, untrained, run.Planned()
	r.Rows = []measure.Row{{LeaderSize: untrained.Size(), Network: new(measure.SizeOf(untrained))}}
	return nil
}

func (r *runner) record(ctx context.Context, p learn.Progress) error {
	r.spent = p.Spent
	r.aside += p.Aside
	r.clock.learning -= p.Aside
	r.clock.measuring += p.Aside
	seconds, _ := r.clock.read()
	row := measure.Row{Step: p.Step, Games: p.Games, CPUSeconds: seconds, Tally: p.Tally, LeaderSize: p.Leader.Size()}
	r.setColumns(p.Metrics)
	r.fill(&row, p.Report)
	if p.Founders != nil && len(r.Rows) > 0 {
		r.fill(&r.Rows[0], *p.Founders)
	}
	point := func(games int) int { return games * measure.CurvePoints / max(p.Planned, 1) }
	if p.Step == 1 || point(p.Games) > point(r.Rows[len(r.Rows)-1].Games) {
		r.Due = p.Leader
		row.Network = new(measure.SizeOf(p.Leader))
	}
	r.Rows, r.Planned, r.Fitness, r.state = append(r.Rows, row), p.Planned, p.Fitness, p.Checkpoint
	r.journal.Clear()
	if p.Budget > 0 {
		if err := r.timeIsUp(p); err != nil {
			return err
		}
	}
	if err := r.measureDue(ctx); err != nil {
		return err
	}
	if err := r.rest(false); err != nil || ctx.Err() == nil {
		return err
	}
	return cmp.Or(r.save(), ctx.Err())
}

// rest reports the status, and saves the run if it is time to.
func (r *runner) rest(stopping bool) error {
	r.watch(r.status())
	if stopping || time.Since(r.saved) > max(saveEvery, workPerSave*r.saving) {
		return r.save()
	}
	return nil
}

func (r *runner) status() (status Status) {
	for _, row := range slices.Backward(r.Rows) {
		status.Step, status.Games = max(status.Step, row.Step), max(status.Games, row.Games)
		if status.HeldOut = row.HeldOut; status.HeldOut != nil {
			break
		}
	}
	if r.Due == nil {
		status.Games += len(r.Journal)
	}
	switch {
	case r.shared().Time > 0: // its games are a guess, which changes
		status.Done = r.spent
	case r.Planned > 0:
		status.Done = float64(status.Games) / float64(r.Planned)
	}
	if r.firstShare() < 1 {
		status.Done = min(status.Done, 1) * r.firstShare()
	}
	if r.part != "" {
		status.Measuring = r.part
		status.Games = len(r.Journal) - r.gamesBeforePart
	}
	return status
}

func (r *runner) save() (err error) {
	began := time.Now()
	if r.state != nil {
		if r.Learner, err = r.state(); err != nil {
			return err
		}
		r.state = nil
	}
	r.CPUSeconds, r.MeasuringSeconds = r.clock.read()
	data, err := r.encode()
	if err != nil {
		return err
	}
	if err := r.write(checkpointFile, data); err != nil {
		return err
	}
	err = r.publish()
	r.saved, r.saving = time.Now(), time.Since(began)
	return err
}

// publish writes the files that show people what the checkpoint holds.
func (r *runner) publish() error {
	if r.Summary != nil {
		if err := r.write(ChampionFile, r.Champion); err != nil {
			return err
		}
		if err := cmp.Or(r.publishFront(), r.publishTable(ancestryFile, r.AncestryTable())); err != nil {
			return err
		}
	}
	r.Info.CPUSeconds, r.Info.MeasuringSeconds, r.Info.Summary = r.CPUSeconds, r.MeasuringSeconds, r.Summary
	if err := cmp.Or(r.write(MetricsFile, r.metrics().CSV()), r.publishTable(speciesFile, r.speciesTable()), r.writeInfo()); err != nil {
		return err
	}
	if r.Summary == nil || r.Report == nil {
		return nil
	}
	return r.Report(&Snapshot{r.Dir, r.Info, r.checkpoint}, r.env.Game)
}
