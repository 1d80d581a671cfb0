package pages

import (
	"fmt"

	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
)

// FigureTable lists some results of a champion.
func FigureTable(figures []measure.Figure) *report.Table {
	t := report.NewTable("depth", "opponent", "openings", "wins", "draws", "losses", "% won", "score")
	for _, f := range figures {
		openings := f.Openings
		if f.SecondBest > 0 {
			openings += fmt.Sprintf(", %g%% second-best", 100*f.SecondBest)
		}
		t.Add(report.Count(f.Depth), report.Text(f.Opponent), report.Text(openings), report.Count(f.Wins), report.Count(f.Draws), report.Count(f.Losses),
			report.Range("%.1f", report.Percent(f.WinEstimate())), report.Range("%.3f", f.ScoreEstimate()))
	}
	return t
}

// Notes says what went otherwise than a run's user would expect.
func Notes(s *measure.Summary, info runs.Info) (notes []string) {
	const tolerance = 1.1 // a run can only come near its time
	if limit := info.Timed["time"]; limit > 0 && info.CPUSeconds > tolerance*limit {
		notes = append(notes, fmt.Sprintf("The run took %.2f s, past its limit of %g s, since it stops only after a whole generation or round. "+
			"Smaller ones keep nearer to the time.", info.CPUSeconds, limit))
	}
	if d := s.Decline; d != nil {
		notes = append(notes, fmt.Sprintf("The run got worse: its leader scored %.2f after %s games, and %.2f in the end. "+
			"Other settings are likelier to help than more games.", d.PeakScore, report.Count(d.PeakGames), d.LastScore))
	}
	if s.KeptInit {
		notes = append(notes, "The champion is the agent that the run started from: no new model clearly beat it in the play-off.")
	}
	return notes
}

func addProfile(s *runs.Snapshot, p *report.Page) {
	if len(s.Summary.Profile) == 0 {
		return
	}
	chart := report.Chart{X: "the champion's depth", Y: "score"}
	for _, o := range measure.ProfileOpponents {
		series := report.Series{Name: o.Name}
		for _, f := range s.Summary.Profile {
			if f.Opponent == o.Name {
				plot(&series, f.Depth, f.Record)
			}
		}
		chart.Series = append(chart.Series, series)
	}
	p.Heading("At other depths")
	if len(chart.Table().Rows) > 0 {
		p.Figure("profile", chart, fmt.Sprintf("The champion on %s openings, with 95%% intervals. A specialist falls off away from the depth and the "+
			"opponents that it trained with. Deep games are dear, so a short run plays few; match --depth %d plays more.", s.TestOpenings(), measure.ProfileDepth))
	}
	table := FigureTable(s.Summary.Profile)
	table.Details = true
	p.Table("profile", table)
}

func plot(series *report.Series, x int, r measure.Record) {
	if r.Games >= measure.FewestToPlot {
		series.Points = append(series.Points, report.Point{X: float64(x), Estimate: r.ScoreEstimate()})
	}
}
