package evolve

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/learn"
)

func (r *run) progress(p *archipelago, tally arena.Tally) learn.Progress {
	members := p.members()
	var metrics []learn.Metric
	summarise := func(name string, measure func(member) float64) {
		highest, sum := math.Inf(-1), 0.0
		for _, m := range members {
			highest, sum = max(highest, measure(m)), sum+measure(m)
		}
		metrics = append(metrics, learn.Metric{Name: "max_" + name, Value: highest},
			learn.Metric{Name: "mean_" + name, Value: sum / float64(len(members))})
	}
	fitness := make([]learn.Axis, len(r.axes))
	for i, a := range r.axes {
		fitness[i].Name = a.name
		for _, m := range members {
			fitness[i].Values = append(fitness[i].Values, m.Fitness[i])
		}
		summarise(a.name, func(m member) float64 { return m.Fitness[i] })
	}
	summarise("hidden_nodes", func(m member) float64 { return float64(m.Genome.Hidden()) })
	summarise("links", func(m member) float64 { return float64(m.Genome.Size()) })
	if r.Selection == bySpecies {
		species := 0
		for _, island := range p.Islands {
			species += len(island.Species)
		}
		metrics = append(metrics, learn.Metric{Name: "species", Value: float64(species)})
	}
	return learn.Progress{
		Step:       p.Generation,
		Games:      p.Games,
		Planned:    r.generations * r.gamesPerGeneration(),
		Tally:      tally,
		Leader:     r.express(p.finalists(1))[0],
		Metrics:    metrics,
		Fitness:    fitness,
		Checkpoint: p.checkpoint,
	}
}

func (a *archipelago) checkpoint() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(a)
	return data.Bytes(), err
}

func (r *run) restore(checkpoint []byte) error {
	r.start = new(archipelago)
	if checkpoint == nil {
		return nil
	}
	err := gob.NewDecoder(bytes.NewReader(checkpoint)).Decode(r.start)
	if err == nil {
		err = r.fits(r.start)
	}
	if err != nil {
		return fmt.Errorf("the checkpoint is damaged, or of another run: %w", err)
	}
	if r.start.Generation > r.generations {
		return fmt.Errorf("the run already has %d generations, and these settings allow only %d", r.start.Generation, r.generations)
	}
	return nil
}

func (r *run) fits(a *archipelago) error {
	if a.Generation < 1 || len(a.Islands) != r.Islands || slices.Contains(a.Islands, nil) {
		return fmt.Errorf("it has %d islands, not %d", len(a.Islands), r.Islands)
	}
	var faults []error
	for _, island := range a.Islands {
		faults = append(faults, r.fitsIsland(island))
	}
	for _, genome := range a.Fame {
		faults = append(faults, genome.Check())
	}
	if a.Mean != nil {
		faults = append(faults, a.Mean.Check())
	}
	return cmp.Or(faults...)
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
