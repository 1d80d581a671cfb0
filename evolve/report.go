package evolve

import (
	"math"

	"github.com/spar/spar/learn"
)

// Report returns what a generation has to show.
func (p *Population) Report() learn.Report {
	members := p.Members()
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
	if p.Selection == bySpecies {
		species := 0
		for _, island := range p.Islands {
			species += len(island.Species)
		}
		metrics = append(metrics, learn.Metric{Name: "species", Value: float64(species)})
	}
	return learn.Report{Leader: p.Likeliest(members, 1)[0], Metrics: metrics, Fitness: fitness}
}
