package evolve

import (
	"math"

	"github.com/spar/spar/learn"
)

func (e *state) report() learn.Report {
	members := e.members()
	var metrics []learn.Metric
	summarise := func(name string, measure func(member) float64) {
		highest, sum := math.Inf(-1), 0.0
		for _, m := range members {
			highest, sum = max(highest, measure(m)), sum+measure(m)
		}
		metrics = append(metrics, learn.Metric{Name: "max_" + name, Value: highest},
			learn.Metric{Name: "mean_" + name, Value: sum / float64(len(members))})
	}
	fitness := make([]learn.Axis, len(e.axes))
	for i, a := range e.axes {
		fitness[i].Name = a.name
		for _, m := range members {
			fitness[i].Values = append(fitness[i].Values, m.Fitness[i])
		}
		summarise(a.name, func(m member) float64 { return m.Fitness[i] })
	}
	summarise("hidden_nodes", func(m member) float64 { return float64(m.Genome.Hidden()) })
	summarise("links", func(m member) float64 { return float64(m.Genome.Size()) })
	if e.Selection == bySpecies {
		species := 0
		for _, island := range e.Islands {
			species += len(island.Species)
		}
		metrics = append(metrics, learn.Metric{Name: "species", Value: float64(species)})
	}
	return learn.Report{Leader: e.express(e.likeliest(members, 1))[0], Metrics: metrics, Fitness: fitness}
}
