package pages

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
	"github.com/spar/spar/learn"
)

// addShapes draws the shapes that a run has evolved, and how they came about.
func addShapes(s *runs.Snapshot, p *report.Page, game *games.Game) {
	if len(s.Rows) == 0 || len(s.Rows[len(s.Rows)-1].Shapes) == 0 {
		return
	}
	const (
		mostShown  = 24 // which fill a screen
		mostInPast = 12
	)
	last := s.Rows[len(s.Rows)-1]
	p.Heading("The shapes that it found")
	p.Figure("shapes", report.ShapeSheet{Board: report.Facing(game), Groups: []report.ShapeGroup{shapeGroup("", last, mostShown)}},
		"Each shape is a set of squares that the network reads together, with a table for all that can stand on them. It is read in each "+
			"of its mirror images, or if it slides wherever it fits. Its worth is the size of the values that it predicts with no other shape, "+
			"where a game's reward is about 1. "+
			fmt.Sprintf("Drawn are %d of %d, the most valuable first.", min(len(last.Shapes), mostShown), len(last.Shapes)))
	table := report.NewTable("squares", "reads", "slides", "worth")
	for _, shape := range byWorth(last.Shapes) {
		var names []string
		for _, cell := range shape.Cells {
			names = append(names, game.Board().Cells[cell].Name)
		}
		table.Add(report.Text(strings.Join(names, " ")), report.Count(shape.Reads), report.Text(fmt.Sprint(shape.Slides)), report.Number("%.3f", shape.Worth))
	}
	table.Details = true
	p.Table("shapes", table)

	history := report.ShapeSheet{Board: report.Facing(game)}
	for _, i := range slices.Compact([]int{0, len(s.Rows) / 4, len(s.Rows) / 2}) {
		if row := s.Rows[i]; row.Step < last.Step && len(row.Shapes) > 0 {
			history.Groups = append(history.Groups, shapeGroup(fmt.Sprint("Generation ", row.Step), row, mostInPast))
		}
	}
	if len(history.Groups) > 0 {
		p.Figure("shapes-history", history, "The leader's most valuable shapes earlier in the run. Generation 0 is the founders.")
	}
	if s.Sequel != nil {
		p.Say("The champion was then trained on the last shapes, in " + s.Sequel.Dir + ", which has a report of its own.")
	}
	p.Heading("The search")
}

func byWorth(shapes []learn.Shape) []learn.Shape {
	return slices.SortedStableFunc(slices.Values(shapes), func(a, b learn.Shape) int { return cmp.Compare(b.Worth, a.Worth) })
}

func shapeGroup(title string, row measure.Row, most int) report.ShapeGroup {
	group := report.ShapeGroup{Title: title}
	for _, shape := range byWorth(row.Shapes)[:min(len(row.Shapes), most)] {
		reads := report.Counted(shape.Reads, "read")
		if shape.Slides {
			reads += ", slides"
		}
		group.Shapes = append(group.Shapes, report.Shape{Cells: shape.Cells, Lines: []string{fmt.Sprintf("worth %.3f", shape.Worth), reads}})
	}
	return group
}

// outdone is a further sentence if a member of a front of shapes clearly beats the champion that was trained from it.
func outdone(f *measure.Front, dir string) string {
	best := slices.MaxFunc(f.Members, func(a, b measure.Member) int {
		return cmp.Compare(a.AgainstChampion.ScoreLow, b.AgainstChampion.ScoreLow)
	})
	if best.AgainstChampion.ScoreLow <= 0.5 {
		return ""
	}
	return fmt.Sprintf(" The champion has had too little training: %s scores %s against it.",
		filepath.Join(dir, filepath.FromSlash(best.Agent)), scoreCell(&best.AgainstChampion))
}

// equalTimeVerdict names the member of a front of shapes that is best against a clock, for a run in a folder.
func equalTimeVerdict(f *measure.Front, dir string) string {
	name := func(m measure.Member) string {
		return fmt.Sprintf("%s, with %s", filepath.Join(dir, filepath.FromSlash(m.Agent)), report.Counted(m.Reads, "read"))
	}
	last := f.Members[len(f.Members)-1]
	if f.Members[0].AtEqualTime == nil {
		return fmt.Sprintf("The most accurate set of shapes is %s. The run has not measured whether a cheaper one is better at equal time.", name(last))
	}
	best := slices.MaxFunc(f.Members[:len(f.Members)-1], func(a, b measure.Member) int {
		return cmp.Compare(a.AtEqualTime.Score, b.AtEqualTime.Score)
	})
	verdict, score := "its games are too few to say which is better", best.AtEqualTime.ScoreEstimate()
	switch {
	case score.Low > 0.5:
		verdict = "the cheaper is better"
	case score.High < 0.5:
		verdict = "the most accurate is better"
	}
	return fmt.Sprintf("The most accurate set of shapes is %s. At %g ms a move, the best cheaper one is %s. It scores %s against that, so %s.",
		name(last), 1000*measure.TimePerMove.Seconds(), name(best), report.Range("%.3f", score), verdict)
}
