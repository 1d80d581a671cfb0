package runs

import (
	"math"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/learn"
)

func (c *checkpoint) metrics() *report.Table {
	t := report.NewTable(slices.Concat(learn.SharedColumns(), c.Columns)...)
	for _, row := range c.Rows {
		e := arena.Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
		if row.HeldOut != nil {
			e = *row.HeldOut
		}
		var cells []report.Cell
		for _, x := range append([]float64{
			float64(row.Step), float64(row.Games), row.CPUSeconds, float64(row.Tally.Wins), float64(row.Tally.Draws), float64(row.Tally.Losses),
			e.Value, e.Low, e.High, float64(row.LeaderSize),
		}, row.Values...) {
			cells = append(cells, report.Number("%g", x))
		}
		t.Add(cells...)
	}
	return t
}

// setColumns names the learner's own metrics. Rows from before one was given have no value for it.
func (c *checkpoint) setColumns(metrics []learn.Metric) {
	var names []string
	for _, metric := range metrics {
		names = append(names, metric.Name)
	}
	if slices.Equal(names, c.Columns) {
		return
	}
	for i, row := range c.Rows {
		values := slices.Repeat([]float64{math.NaN()}, len(names))
		for column, name := range names {
			if old := slices.Index(c.Columns, name); old >= 0 {
				values[column] = row.Values[old]
			}
		}
		c.Rows[i].Values = values
	}
	c.Columns = names
}

// fill gives a row what a learner has reported.
func (c *checkpoint) fill(row *measure.Row, reported learn.Report) {
	row.Species, row.Shapes = reported.Species, reported.Shapes
	row.Values = slices.Repeat([]float64{math.NaN()}, len(c.Columns))
	for _, metric := range reported.Metrics {
		if column := slices.Index(c.Columns, metric.Name); column >= 0 {
			row.Values[column] = metric.Value
		}
	}
}

func (c *checkpoint) speciesTable() *report.Table {
	t := report.NewTable("generation", "species", "size")
	for _, row := range c.Rows {
		for _, species := range row.Species {
			t.Add(report.Count(row.Step), report.Count(species.ID), report.Count(species.Size))
		}
	}
	return t
}

// AncestryTable lists the line that led to a finished run's champion.
func (c *checkpoint) AncestryTable() *report.Table {
	number := func(id int) report.Cell {
		if id == 0 {
			return report.Cell{}
		}
		return report.Count(id)
	}
	t := report.NewTable("generation", "genome", "parent", "mate", "hidden", "links", "mutations")
	for _, a := range c.Ancestry {
		t.Add(report.Count(a.Generation), number(a.ID), number(a.Parent), number(a.Mate),
			report.Count(a.Hidden), report.Count(a.Links), report.Text(a.Mutations))
	}
	return t
}

// publishTable writes a table as CSV, if the run has anything to put in it.
func (r *runner) publishTable(name string, t *report.Table) error {
	if len(t.Rows) == 0 {
		return nil
	}
	return r.write(name, t.CSV())
}
