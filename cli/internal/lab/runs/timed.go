package runs

import (
	"fmt"
	"maps"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/internal/base/cputime"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// stopwatch divides a run's CPU time between learning and measuring. A time limit and a comparison count only the first,
// since the games that measure a champion are no cost of its method.
type stopwatch struct {
	learning, measuring float64 // up to the latest lap
	lapped              float64 // the process's time at that
	isMeasuring         bool
}

func (w *stopwatch) read() (learning, measuring float64) {
	now := cputime.Seconds()
	if w.isMeasuring {
		w.measuring += now - w.lapped
	} else {
		w.learning += now - w.lapped
	}
	w.lapped = now
	return w.learning, w.measuring
}

// measure counts the time as measuring, until stop is called.
func (w *stopwatch) measure() (stop func()) {
	w.read()
	was := w.isMeasuring
	w.isMeasuring = true
	return func() {
		w.read()
		w.isMeasuring = was
	}
}

// timeIsUp notes the step at which a run's time ran out, so that its settings repeat it exactly. The budget that it
// reached takes the place of all its lengths. Before a sequel, which needs the rest of the time, it notes only the generations.
func (r *runner) timeIsUp(p learn.Progress) error {
	if recipes.SequelOf(r.Config.Settings) == nil {
		return r.setLengths(config.Lengths{"budget": float64(p.Budget)})
	}
	lengths := r.Config.Lengths()
	lengths["generations"] = float64(p.Step)
	return r.setLengths(lengths)
}

// setLengths replaces the lengths of a run with a limit of time, and remembers those that it was given.
func (r *runner) setLengths(lengths config.Lengths) (err error) {
	if r.Info.Timed == nil {
		r.Info.Timed = r.Config.Lengths()
	}
	if r.Config, err = r.Config.With(lengths.Layer()); err != nil {
		return err
	}
	r.Settings = r.Config.List()
	if err := r.writeInfo(); err != nil {
		return err
	}
	return r.writeConfig()
}

// Extend gives a run another length, which counts from its start.
func (f *Folder) Extend(lengths settings.Layer) error {
	if len(lengths) == 1 && lengths["budget"] != nil && recipes.SequelOf(f.Config.Settings) != nil {
		// A search of a given number of generations keeps them, and the stage that follows gets the new games.
		lengths = settings.Layer{"budget": lengths["budget"], "generations": f.Config.Lengths()["generations"]}
	}
	longer, err := f.Config.With(lengths)
	if err != nil {
		return err
	}
	s := longer.Settings.Shared()
	if lengths["time"] != nil && s.Time > 0 && s.Time <= f.Info.CPUSeconds {
		return fmt.Errorf("the run has taken %.1f s already, and a time counts from its start: give a longer one", f.Info.CPUSeconds)
	}
	if !maps.Equal(longer.Lengths(), f.Config.Lengths()) {
		f.Info.Timed = nil
	}
	f.Config = longer
	return longer.CheckTime()
}

// Reopen is [Folder.Extend] for a run that goes on later: the folder has the new length at once, and is no longer finished.
func (f *Folder) Reopen(lengths settings.Layer) error {
	before := f.Config.Lengths()
	if err := f.Extend(lengths); err != nil || maps.Equal(f.Config.Lengths(), before) {
		return err
	}
	f.Info.Summary = nil
	if err := f.writeInfo(); err != nil { // first, so that no kill leaves it finished at a length that it has not run
		return err
	}
	return f.writeConfig()
}
