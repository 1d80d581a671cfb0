package evolve

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"math"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/learn"
)

func (r *run) progress(p *population, tally arena.Tally) learn.Progress {
	var metrics []learn.Metric
	summarise := func(name string, measure func(member) float64) {
		highest, sum := math.Inf(-1), 0.0
		for _, m := range p.Members {
			highest, sum = max(highest, measure(m)), sum+measure(m)
		}
		metrics = append(metrics, learn.Metric{Name: "max_" + name, Value: highest},
			learn.Metric{Name: "mean_" + name, Value: sum / float64(len(p.Members))})
	}
	fitness := make([]learn.Axis, len(r.axes))
	for i, a := range r.axes {
		fitness[i].Name = a.name
		for _, m := range p.Members {
			fitness[i].Values = append(fitness[i].Values, m.Fitness[i])
		}
		summarise(a.name, func(m member) float64 { return m.Fitness[i] })
	}
	summarise("hidden_nodes", func(m member) float64 { return float64(m.Genome.Hidden()) })
	summarise("links", func(m member) float64 { return float64(m.Genome.Size()) })
	if r.Selection == bySpecies {
		metrics = append(metrics, learn.Metric{Name: "species", Value: float64(len(p.Species))})
	}
	return learn.Progress{
		Step:       p.Generation,
		Games:      p.Games,
		Planned:    r.generations * r.gamesPerGeneration(),
		Tally:      tally,
		Leader:     r.express(genomes(p.likeliest(1)))[0],
		Metrics:    metrics,
		Fitness:    fitness,
		Checkpoint: p.checkpoint,
	}
}

func (p *population) checkpoint() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(p)
	return data.Bytes(), err
}

func (r *run) restore(checkpoint []byte) error {
	r.start = new(population)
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

func (r *run) fits(p *population) error {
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
