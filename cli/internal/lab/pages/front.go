package pages

import (
	"fmt"
	"path/filepath"

	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
)

// addFront plots the strength of the front's members against their size.
func addFront(s *runs.Snapshot, p *report.Page) {
	front := s.Summary.Front
	if front == nil {
		return
	}
	if front.Members[0].Reads > 0 {
		addShapesFront(s, p)
		return
	}
	yardstick := report.Series{Name: "vs " + s.Setting("yardstick"), Dots: true}
	champion := report.Series{Name: "vs champion", Dots: true}
	table := report.NewTable("agent", "links", "hidden nodes", yardstick.Name, champion.Name)
	for _, m := range front.Members {
		heldOut, duel := m.AgainstYardstick.ScoreEstimate(), m.AgainstChampion.ScoreEstimate()
		plot(&yardstick, m.Links, m.AgainstYardstick)
		plot(&champion, m.Links, m.AgainstChampion)
		table.Add(report.Text(m.Agent), report.Count(m.Links), report.Count(m.Hidden),
			report.Range("%.3f", heldOut), report.Range("%.3f", duel))
	}
	const mostUnfolded = 12 // rows, which leave the next section in sight
	table.Details = len(table.Rows) > mostUnfolded

	p.Heading("Strength against size")
	p.Say(FrontVerdict(front, ""))
	if len(yardstick.Points)+len(champion.Points) > 0 {
		p.Figure("strength", report.Chart{X: "links", Y: "score", LogX: true, Series: []report.Series{yardstick, champion}},
			fmt.Sprintf("Each member of the Pareto front on %s openings, with 95%% intervals. Nearly as strong means a score of "+
				"%.2f or more against the champion, with an interval above %.2f.", s.TestOpenings(), measure.NearScore, measure.NearLow))
	}
	p.Table("strength", table)
}

// FrontVerdict names the smallest member that is at least nearly as strong as the champion, for a run in a folder.
func FrontVerdict(f *measure.Front, dir string) string {
	if f.Members[0].Reads > 0 {
		return equalTimeVerdict(f, dir)
	}
	m := f.NearlyAsStrong
	if m == nil {
		return fmt.Sprintf("The champion has %s. No smaller member of the front proved nearly as strong.", describeSize(f.Champion))
	}
	path := filepath.Join(dir, filepath.FromSlash(m.Agent))
	return fmt.Sprintf("The champion has %s. A smaller member of the front is %s: %s, with %s, scores %s against it.",
		describeSize(f.Champion), strength(m), path, describeSize(m.Size), report.Range("%.3f", m.AgainstChampion.ScoreEstimate()))
}

// strength compares a member that is at least nearly as strong with the champion.
func strength(m *measure.Member) string {
	switch {
	case m.AgainstChampion.ScoreLow > 0.5:
		return "stronger"
	case m.AgainstChampion.ScoreHigh >= 0.5:
		return "about as strong"
	}
	return "nearly as strong"
}

func describeSize(s measure.Size) string {
	return counted(s.Links, "link") + " and " + counted(s.Hidden, "hidden node")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%s %ss", report.Count(n), noun)
}
