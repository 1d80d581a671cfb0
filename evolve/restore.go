package evolve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Restored checks a state that has been read from a checkpoint.
func (e *state) Restored() error {
	if e.Generation != e.task.Step || len(e.Islands) != e.Settings.Islands || slices.Contains(e.Islands, nil) {
		return fmt.Errorf("it has %d islands, not %d", len(e.Islands), e.Settings.Islands)
	}
	var faults []error
	for _, island := range e.Islands {
		faults = append(faults, e.fitsIsland(island))
	}
	for _, genome := range e.Fame {
		faults = append(faults, genome.Check())
	}
	if e.Mean != nil {
		faults = append(faults, e.Mean.Check())
	}
	if err := cmp.Or(faults...); err != nil {
		return err
	}
	if e.isLamarckian() == (len(e.Memory) == 0) {
		return errors.New("its buffer of games does not match fit-steps")
	}
	var err error
	if e.examples, err = e.task.Examples(context.Background(), e.Memory); err != nil {
		return err
	}
	if e.Fame != nil {
		e.task.Hall, e.Fame = e.express(e.Fame), nil
	}
	return nil
}

func (r *run) fitsIsland(p *population) error {
	if p.Generation < 1 || len(p.Members) != r.Population {
		return fmt.Errorf("it has %d genomes, not %d", len(p.Members), r.Population)
	}
	species := 0
	for _, m := range p.Members {
		if err := m.Genome.Check(); err != nil {
			return err
		}
		if m.Genome.Inputs != r.inputs || len(m.Fitness) != len(r.axes) || math.IsNaN(m.merit()-m.merit()) || m.Species < 0 || m.Species > species {
			return errors.New("its genomes have other inputs or objectives")
		}
		species = max(species, m.Species+1)
	}
	if r.Selection == bySpecies && species != len(p.Species) {
		return errors.New("its species do not match its genomes")
	}
	for _, s := range p.Species {
		if err := s.Representative.Check(); err != nil {
			return err
		}
	}
	return nil
}
