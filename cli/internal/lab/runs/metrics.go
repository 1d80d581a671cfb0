package runs

import (
	"math"
	"slices"

	"github.com/spar/spar/arena"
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
