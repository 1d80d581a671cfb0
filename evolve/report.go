package evolve

import (
	"cmp"
	"math"

	"github.com/spar/spar/evolve/nsga2"
	"github.com/spar/spar/learn"
)

// Report returns what a generation has to show.
func (p *Population) Report() learn.Report {
	report := p.reportOn(p.Members())
	report.Leader, report.Founders = p.Likeliest(p.Members(), 1)[0], p.founded
	p.founded = nil
	return report
}

// referenceOf returns a point below all of some members. In each objective it lies as far below the worst as
// that does from the best or from 0, so that there is room for networks to grow.
func referenceOf(members []Member) (reference []float64) {
	for axis := range members[0].Fitness {
		worst, best := math.Inf(1), math.Inf(-1)
		for _, m := range members {
			worst, best = min(worst, m.Fitness[axis]), max(best, m.Fitness[axis])
		}
		reference = append(reference, worst-cmp.Or(max(best-worst, math.Abs(worst)), 1))
	}
	return reference
}

func (p *Population) reportOn(members []Member) learn.Report {
	var metrics []learn.Metric
	summarise := func(name string, measure func(Member) float64) {
		highest, sum := math.Inf(-1), 0.0
		for _, m := range members {
			highest, sum = max(highest, measure(m)), sum+measure(m)
		}
		metrics = append(metrics, learn.Metric{Name: "max_" + name, Value: highest},
			learn.Metric{Name: "mean_" + name, Value: sum / float64(len(members))})
	}
	fitness := make([]learn.Axis, len(p.axes))
	for i, a := range p.axes {
		fitness[i].Name = a.name
		for _, m := range members {
			fitness[i].Values = append(fitness[i].Values, m.Fitness[i])
		}
		summarise(a.name, func(m Member) float64 { return m.Fitness[i] })
	}
	summarise("hidden_nodes", func(m Member) float64 { return float64(m.Genome.Hidden()) })
	summarise("links", func(m Member) float64 { return float64(m.Genome.Size()) })
	if p.Selection != bySpecies {
		metrics = append(metrics, learn.Metric{Name: "hypervolume", Value: nsga2.Hypervolume(fitnesses(members), p.Reference)})
		return learn.Report{Metrics: metrics, Fitness: fitness}
	}
	var species []learn.Species
	for _, island := range p.Islands {
		first := len(species)
		for _, s := range island.Species {
			species = append(species, learn.Species{ID: s.ID})
		}
		for _, m := range island.Members {
			species[first+m.Species].Size++
		}
	}
	metrics = append(metrics, learn.Metric{Name: "species", Value: float64(len(species))})
	return learn.Report{Metrics: metrics, Fitness: fitness, Species: species}
}
