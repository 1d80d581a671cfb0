package runs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/recipes"
)

// Sequel is what a run keeps of the stage that followed its own steps, and trained its shapes.
type Sequel struct {
	Dir        string        // within the run
	CPUSeconds float64       // of its learning, which the run's include
	Curve      []measure.Row // its rows that were measured, counted from the start of the whole run
}

// forgetSequel lets a run go on from its own last step.
func (c *checkpoint) forgetSequel() {
	if c.Sequel != nil {
		c.CPUSeconds -= c.Sequel.CPUSeconds
		c.Sequel = nil
	}
}

// runSequel hands the result of the run's own steps to the stage that follows. It returns that stage's summary,
// with the run's own front, and its champion's file.
func (r *runner) runSequel(ctx context.Context, result learn.Result) (*measure.Summary, []byte, error) {
	seconds, _ := r.clock.read()
	stage, err := r.openSequel(ctx, result, seconds)
	if err != nil {
		return nil, nil, err
	}
	defer stage.Close()
	stage.Report = r.Report
	_, measuring := r.clock.read()
	summary, err := stage.Run(ctx, r.env, func(s Status) {
		s.Stage = "training the shapes"
		s.Done = r.firstShare() + float64((1-r.firstShare())*s.Done)
		r.watch(s)
	})
	if err != nil {
		return nil, nil, err
	}
	finished, err := Read(stage.Dir)
	if err != nil {
		return nil, nil, err
	}
	if r.shared().Time > 0 {
		budget := result.Games + stage.Config.Settings.Shared().Budget
		if err := r.setLengths(config.Lengths{"generations": float64(r.lastStep()), "budget": float64(budget)}); err != nil {
			return nil, nil, err
		}
	}
	r.clock.read()
	r.clock.measuring = measuring + finished.MeasuringSeconds

	whole := *summary
	whole.GamesPlayed += result.Games
	if result.Champion, err = models.Read(bytes.NewReader(finished.checkpoint.Champion)); err != nil {
		return nil, nil, err
	}
	result.Games = whole.GamesPlayed
	if whole.Front, err = r.examiner().Front(ctx, result); err != nil {
		return nil, nil, err
	}

	r.clock.learning += finished.CPUSeconds
	r.Sequel = &Sequel{Dir: path.Join(stagesFolder, filepath.Base(stage.Dir)), CPUSeconds: finished.CPUSeconds}
	for _, row := range finished.Rows {
		if row.HeldOut != nil && row.Step > 0 {
			games := whole.GamesPlayed - summary.GamesPlayed + row.Games
			r.Sequel.Curve = append(r.Sequel.Curve, measure.Row{Games: games, CPUSeconds: seconds + row.CPUSeconds, HeldOut: row.HeldOut})
		}
	}
	return &whole, finished.checkpoint.Champion, nil
}

// openSequel claims the stage's folder. A longer search may choose other shapes, so each length of it has its own.
func (r *runner) openSequel(ctx context.Context, result learn.Result, seconds float64) (*Folder, error) {
	var shapes bytes.Buffer
	if err := result.Champion.Write(&shapes); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.save(), r.write(shapesFile, shapes.Bytes())); err != nil {
		return nil, err
	}
	next, err := r.Config.Sequel(ctx, r.env, result.Games, seconds, r.path(shapesFile))
	if err != nil {
		return nil, err
	}
	stage, err := Ensure(r.path(fmt.Sprintf("%s/after-%d", stagesFolder, r.lastStep())), next, r.env)
	if err != nil || r.shared().Time > 0 {
		return stage, err
	}
	if err := stage.Extend(next.Lengths().Layer()); err != nil {
		return nil, errors.Join(err, stage.Close())
	}
	return stage, nil
}

func (r *runner) lastStep() int { return r.Rows[len(r.Rows)-1].Step }

// firstShare returns about how much of the run's work lies in its own steps.
func (r *runner) firstShare() float64 {
	if recipes.SequelOf(r.Config.Settings) == nil {
		return 1
	}
	return 0.4 // as in the recipe shapes
}
