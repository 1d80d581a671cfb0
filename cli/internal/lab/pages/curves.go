package pages

import (
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/stats"
)

// Curve returns the leader's held-out score against the games played.
func Curve(s *runs.Snapshot, name string) report.Series {
	return CurveAgainst(s, name, func(row measure.Row) float64 { return float64(row.Games) })
}

// CurveAgainst returns the leader's held-out score against some measure of progress.
func CurveAgainst(s *runs.Snapshot, name string, x func(measure.Row) float64) report.Series {
	curve := report.Series{Name: name}
	rows := s.Rows
	if s.Sequel != nil {
		rows = slices.Concat(rows, s.Sequel.Curve)
	}
	for _, row := range rows {
		if row.HeldOut != nil {
			curve.Points = append(curve.Points, report.Point{X: x(row), Estimate: *row.HeldOut})
		}
	}
	return curve
}

// addLearning plots one run's curve, with a line for each of its stages.
func addLearning(s *runs.Snapshot, p *report.Page) {
	chart := report.Chart{X: "games played", Y: "score against " + s.Setting("yardstick"), Series: []report.Series{Curve(s, "leader")}}
	caption := "The leading model on " + s.TestOpenings() + " openings, with its 95% interval."
	if s.Sequel != nil && len(s.Sequel.Curve) > 0 {
		points := chart.Series[0].Points
		own := len(points) - len(s.Sequel.Curve)
		chart.Series = []report.Series{{Name: "finding shapes", Points: points[:own]}, {Name: "training them", Points: points[own:]}}
		caption += " The second stage keeps only the shapes, and learns new weights for them."
	}
	if len(chart.Table().Rows) > 0 {
		p.Heading("Learning")
		p.Chart("curve", chart, caption)
	}
}

// MeanCurve returns the mean, with its interval, of the curves of runs that differ only in their seeds.
func MeanCurve(name string, seeds []report.Series) report.Series {
	if len(seeds) == 1 {
		return report.Series{Name: name, Points: seeds[0].Points}
	}
	mean := report.Series{Name: name}
	for i := 0; len(seeds) > 0; i++ {
		var xs, values []float64
		var samples []arena.Estimate
		for _, curve := range seeds {
			if i == len(curve.Points) {
				return mean
			}
			xs, values = append(xs, curve.Points[i].X), append(values, curve.Points[i].Value)
			samples = append(samples, curve.Points[i].Estimate)
		}
		e := stats.Across(samples)
		if slices.Min(values) >= 0 && slices.Max(values) <= 1 {
			e = stats.Share(samples)
		}
		mean.Points = append(mean.Points, report.Point{X: stats.Mean(xs).Value, Estimate: e})
	}
	return mean
}

// AddCurves adds a section with a learning curve for each group of runs that differ only in their seeds.
func AddCurves(p *report.Page, names []string, groups [][]*runs.Snapshot) {
	yardstick := groups[0][0].Setting("yardstick")
	if slices.ContainsFunc(groups, func(g []*runs.Snapshot) bool { return g[0].Setting("yardstick") != yardstick }) {
		yardstick = "each one's own yardstick"
	}
	byGames, byTime := report.Chart{X: "games played", Y: "score against " + yardstick}, report.Chart{X: "CPU seconds", Y: "score against " + yardstick}
	for i, group := range groups {
		var games, times []report.Series
		for _, run := range group {
			games, times = append(games, Curve(run, names[i])), append(times, CurveAgainst(run, names[i], func(row measure.Row) float64 { return row.CPUSeconds }))
		}
		byGames.Series, byTime.Series = append(byGames.Series, MeanCurve(names[i], games)), append(byTime.Series, MeanCurve(names[i], times))
	}
	p.Heading("Learning")
	p.Chart("curves", byGames,
		"The leading model on "+runs.TestOpenings(slices.Concat(groups...))+" openings, with its 95% interval. Of several seeds, it is their mean.")
	p.Chart("curves-by-time", byTime, "The same against CPU time.")
}
