package evolve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Restored checks a state that has been read from a checkpoint.
func (p *Population) Restored() error {
	if p.Generation != p.task.Step || len(p.Islands) != p.Settings.Islands || slices.Contains(p.Islands, nil) {
		return fmt.Errorf("it has %d islands, not %d", len(p.Islands), p.Settings.Islands)
	}
	if p.Reference != nil && len(p.Reference) != len(p.axes) {
		return errors.New("it has other objectives")
	}
	var faults []error
	for _, island := range p.Islands {
		faults = append(faults, p.fitsIsland(island))
	}
	if p.Mean != nil {
		faults = append(faults, p.Mean.Check())
	}
	return cmp.Or(faults...)
}

func (r *run) fitsIsland(p *Island) error {
	if p.Generation < 1 || len(p.Members) != r.Population {
		return fmt.Errorf("it has %d genomes, not %d", len(p.Members), r.Population)
	}
	species := 0
	for _, m := range p.Members {
		if err := m.Genome.Check(); err != nil {
			return err
		}
		if m.Genome.Inputs != r.inputs || len(m.Fitness) != len(r.axes) || math.IsNaN(m.meanFitness()-m.meanFitness()) || m.Species < 0 || m.Species > species {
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
