package pages

import (
	"fmt"
	"slices"

	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
)

// genes is what a genome counts as its links. It has each bias as one, which a network does not.
const genes = "links and biases"

// mostPoints keeps a long run's plots small. It is more than a plot has room for.
const mostPoints = 400

// sampled returns a run's rows, or evenly many of them, with the first and the last.
func sampled(rows []measure.Row) (some []measure.Row) {
	stride := 1 + len(rows)/mostPoints
	for i, row := range rows {
		if i%stride == 0 || i == len(rows)-1 {
			some = append(some, row)
		}
	}
	return some
}

// metricSeries returns one of the learner's own metrics, by generation.
func metricSeries(s *runs.Snapshot, metric, name string) report.Series {
	series := report.Series{Name: name}
	for _, row := range sampled(s.Rows) {
		series.Add(float64(row.Step), s.Metric(metric, row))
	}
	return series
}

// addGrowth plots the sizes of the genomes over the run, if they have any.
func addGrowth(s *runs.Snapshot, p *report.Page) {
	if slices.Contains(s.Columns, "max_links") {
		p.Heading("The population")
	}
	for _, size := range []struct{ file, metric, name string }{{"nodes", "hidden_nodes", "hidden nodes"}, {"links", "links", genes}} {
		series := []report.Series{metricSeries(s, "mean_"+size.metric, "mean"), metricSeries(s, "max_"+size.metric, "largest")}
		p.Chart(size.file, report.Chart{X: "generation", Y: size.name, Counts: true, Series: series},
			"The "+size.name+" of the population's genomes. Generation 0 is the founders.")
	}
}

func addHypervolume(s *runs.Snapshot, p *report.Page) {
	chart := report.Chart{X: "generation", Y: "hypervolume", Series: []report.Series{metricSeries(s, "hypervolume", "front")}}
	p.Chart("hypervolume", chart, "The hypervolume sums up the front in one number: the area that it covers in a plot of the objectives. "+
		"Larger is better. Each generation is judged on its own games, so it also rises and falls with their luck, and with their opponents.")
}

// addSpecies stacks the sizes of the species, the oldest at the bottom.
func addSpecies(s *runs.Snapshot, p *report.Page) {
	stack := report.Stack{X: "generation", Y: "genomes"}
	for _, row := range sampled(s.Rows) {
		sizes := map[int]int{}
		for _, species := range row.Species {
			sizes[species.ID] = species.Size
		}
		if len(sizes) > 0 {
			stack.Columns = append(stack.Columns, report.StackColumn{X: float64(row.Step), Sizes: sizes})
		}
	}
	if len(stack.Columns) > 1 {
		p.Figure("species", stack, "Each band is a species: a group of similar genomes, which compete mostly with each other. "+
			"Its height is its size. New species enter at the top, and colours repeat.")
	}
}

// addAncestry shows how the champion's line grew.
func addAncestry(s *runs.Snapshot, p *report.Page) {
	if len(s.Ancestry) == 0 {
		return
	}
	line, grown := report.Series{Name: "ancestors"}, report.Series{Name: "a node more or less", Dots: true}
	for i, a := range s.Ancestry {
		line.Add(float64(a.Generation), float64(a.Links))
		if i > 0 && a.Hidden != s.Ancestry[i-1].Hidden {
			grown.Add(float64(a.Generation), float64(a.Links))
		}
	}
	chart := report.Chart{X: "generation", Y: genes, Series: []report.Series{line}}
	if len(grown.Points) > 0 {
		chart.Series = append(chart.Series, grown)
	}
	p.Heading("The champion's ancestry")
	p.Figure("ancestry", chart, fmt.Sprintf("The champion's line of %s, back through the fitter parent to a founder. "+
		"The table has the mutations that made each.", report.Counted(len(s.Ancestry), "genome")))
	table := s.AncestryTable()
	table.Head[slices.Index(table.Head, "links")] = genes
	table.Details = true
	p.Table("ancestry", table)
}
