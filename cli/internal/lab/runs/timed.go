package runs

import (
	"fmt"
	"maps"

	"github.com/spar/spar/internal/base/cputime"
	"github.com/spar/spar/internal/base/settings"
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

// Lengths are the settings that limit a run, by key.
type Lengths map[string]float64

// Layer returns them as settings.
func (l Lengths) Layer() settings.Layer {
	layer := settings.Layer{}
	for key, length := range l {
		layer[key] = length
	}
	return layer
}

func (c *Config) lengths() Lengths {
	lengths := Lengths{}
	for _, s := range settings.Of(c.Settings).List() {
		if s.IsLength {
			lengths[s.Key], _ = settings.ParseSeconds(s.Value) // any number
		}
	}
	return lengths
}

// dropTime takes a run's limit of time out of its settings, which then repeat it exactly. If the time has run out, the
// budget that it reached takes the place of all its lengths. Otherwise that is 0, and another length has ended it.
func (r *runner) dropTime(budget int) (err error) {
	r.Info.Timed = r.Config.lengths()
	lengths := maps.Clone(r.Info.Timed)
	lengths["time"] = 0
	if budget > 0 {
		lengths = Lengths{"budget": float64(budget)}
	}
	if r.Config, err = r.Config.With(lengths.Layer()); err != nil {
		return err
	}
	r.Settings = settings.Of(r.Config.Settings).List()
	if err := r.writeInfo(); err != nil {
		return err
	}
	return r.writeConfig()
}

// Extend gives a run another length, which counts from its start.
func (f *Folder) Extend(lengths settings.Layer) error {
	config, err := f.Config.With(lengths)
	if err != nil {
		return err
	}
	s := config.Settings.Shared()
	if lengths["time"] != nil && s.Time > 0 && s.Time <= f.Info.CPUSeconds {
		return fmt.Errorf("the run has taken %.1f s already, and a time counts from its start: give a longer one", f.Info.CPUSeconds)
	}
	if !maps.Equal(config.lengths(), f.Config.lengths()) {
		f.Info.Timed = nil
	}
	f.Config = config
	return config.checkTime()
}

// checkTime refuses a time for a run with stages, whose lengths its config could not record.
func (c *Config) checkTime() error {
	if named := stages(c.Settings.Shared()); len(named) > 0 && c.Settings.Shared().Time > 0 {
		return fmt.Errorf("a time cannot be shared with the stage %s%s: give a budget, or run that recipe first and name its folder",
			stagePrefix, named[0])
	}
	return nil
}
