package config

import (
	"fmt"

	"github.com/spar/spar/internal/base/settings"
)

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

// Lengths returns those of the run.
func (c *Run) Lengths() Lengths {
	lengths := Lengths{}
	for _, s := range settings.Of(c.Settings).List() {
		if s.IsLength {
			lengths[s.Key], _ = settings.ParseSeconds(s.Value) // any number
		}
	}
	return lengths
}

// CheckTime refuses a time for a run with stages, whose lengths its config could not record.
func (c *Run) CheckTime() error {
	if named := c.Stages(); len(named) > 0 && c.Settings.Shared().Time > 0 {
		return fmt.Errorf("a time cannot be shared with the stage %s%s: give a budget, or run that recipe first and name its folder",
			StagePrefix, named[0])
	}
	return nil
}
