package pages

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// addFront shows the strength of the front's members against their size, with the champion among them.
func addFront(s *runs.Snapshot, p *report.Page, game *games.Game, champion *models.Model, opponents Opponents) error {
	front := s.Summary.Front
	if front == nil {
		return nil
	}
	members, err := membersOf(s, game, champion)
	if err != nil {
		return err
	}
	table := frontTable(s, members)
	for _, m := range members {
		picture := p.Attach("picture-"+strings.TrimSuffix(path.Base(m.Agent), ".json"), pictureOf(game, m.model))
		links := []report.Link{{Text: "picture", URL: picture}}
		if opponents != nil && opponents(m.Agent) != "" {
			links = append(links, report.Link{Text: "play", URL: opponents(m.Agent)})
		}
		table.Links = append(table.Links, links)
	}
	if hasTables(front) {
		p.Heading("Strength against speed")
		p.Say(FrontVerdict(front, ""))
		p.Say("The members are the search's own networks, with one weight in each entry. To train one further, give it to train as its shapes.")
	} else {
		p.Heading("Strength against size")
		p.Say(FrontVerdict(front, ""))
		addStrength(s, p, members)
	}
	p.Table("strength", table)
	if opponents == nil {
		p.Say(fmt.Sprintf("To play any of them, open this report from the board that this command serves: %s serve %s", cmp.Or(s.Info.Program, "spar"), names.ShellWord(s.Dir)))
	}
	return nil
}

func hasTables(f *measure.Front) bool {
	return slices.ContainsFunc(f.Members, func(m measure.Member) bool { return m.Reads > 0 })
}

// member is one of the front, or the champion.
type member struct {
	measure.Member
	model      *models.Model
	objectives []learn.Metric
	isChampion bool
}

// membersOf returns the front's. The champion comes first if it is none of them, as when it is their mean.
func membersOf(s *runs.Snapshot, game *games.Game, champion *models.Model) (members []member, _ error) {
	for i, file := range s.FrontFiles {
		agent, err := agents.Read(game, bytes.NewReader(file.Data))
		if err != nil {
			return nil, fmt.Errorf("%s of %s: %w", file.Path, s.Dir, err)
		}
		members = append(members, member{
			Member: s.Summary.Front.Members[i], model: agent.Model, objectives: file.Objectives,
			isChampion: agent.Model.Size() == champion.Size() && slices.Equal(agent.Model.Weights(), champion.Weights()),
		})
	}
	if slices.ContainsFunc(members, func(m member) bool { return m.isChampion }) {
		return members, nil
	}
	own := measure.Member{Agent: runs.ChampionFile, Size: measure.SizeOf(champion), AgainstYardstick: s.Summary.Unseen().Record}
	return slices.Insert(members, 0, member{Member: own, model: champion, isChampion: true}), nil
}

// frontTable has each size and cost that the plots of the front have.
func frontTable(s *runs.Snapshot, members []member) *report.Table {
	table := report.NewTable()
	table.Rows = make([][]report.Cell, len(members))
	column := func(head string, cell func(member) report.Cell) {
		if !slices.ContainsFunc(members, func(m member) bool { return cell(m).String() != "" }) {
			return
		}
		table.Head = append(table.Head, head)
		for i, m := range members {
			table.Rows[i] = append(table.Rows[i], cell(m))
		}
	}
	column("agent", func(m member) report.Cell {
		if m.isChampion && m.Agent != runs.ChampionFile {
			return report.Text(m.Agent + " (the champion)")
		}
		return report.Text(m.Agent)
	})
	if hasTables(s.Summary.Front) {
		column("reads", func(m member) report.Cell { return report.Count(m.Reads) })
	} else {
		column("links", func(m member) report.Cell { return report.Count(m.Links) })
		column("hidden nodes", func(m member) report.Cell { return report.Count(m.Hidden) })
	}
	for _, axis := range s.Fitness {
		switch o := objectiveOf(axis); {
		case o.isCost && o.name == "size":
			column(o.label, func(m member) report.Cell { return report.Count(m.model.Size()) })
		case o.isCost && o.name == "error":
			column(o.label, func(m member) report.Cell { return report.Number("%.4g", o.of(m.objectives)) })
		}
	}
	column("vs "+s.Setting("yardstick"), func(m member) report.Cell { return scoreCell(&m.AgainstYardstick) })
	column("vs champion", func(m member) report.Cell { return scoreCell(&m.AgainstChampion) })
	column("vs the last, at equal time", func(m member) report.Cell { return scoreCell(m.AtEqualTime) })
	const mostUnfolded = 12 // rows, which leave the next section in sight
	table.Details = len(table.Rows) > mostUnfolded
	return table
}

// scoreCell is blank for a match that was not played.
func scoreCell(r *measure.Record) report.Cell {
	if r == nil || r.Games == 0 {
		return report.Cell{}
	}
	return report.Range("%.3f", r.ScoreEstimate())
}

func addStrength(s *runs.Snapshot, p *report.Page, members []member) {
	yardstick := report.Series{Name: "vs " + s.Setting("yardstick"), Dots: true}
	duels := report.Series{Name: "vs champion", Dots: true}
	champion := report.Series{Name: "the champion", Dots: true, Rings: true}
	for _, m := range members {
		plot(&yardstick, m.Links, m.AgainstYardstick)
		plot(&duels, m.Links, m.AgainstChampion)
		if m.isChampion && m.AgainstYardstick.Games >= measure.FewestToPlot {
			champion.Add(float64(m.Links), m.AgainstYardstick.Score)
		}
	}
	if len(yardstick.Points)+len(duels.Points) > len(champion.Points) {
		p.Figure("strength", report.Chart{X: "links", Y: "score", LogX: true, Series: []report.Series{yardstick, duels, champion}},
			fmt.Sprintf("Each member of the front on %s openings, with 95%% intervals. Nearly as strong means a score of "+
				"%.2f or more against the champion, with an interval above %.2f.", s.TestOpenings(), measure.NearScore, measure.NearLow))
	}
}

// pictureOf draws a network, or the shapes that some tables read.
func pictureOf(game *games.Game, model *models.Model) report.Drawing {
	if network := report.NewNetwork(game, model); network != nil {
		drawing, _ := network.Drawing(nil)
		return drawing
	}
	var group report.ShapeGroup
	for _, table := range model.Tuples.Tables {
		if len(table.Placements) > 0 {
			group.Shapes = append(group.Shapes, report.Shape{Cells: table.Placements[0], Lines: []string{report.Counted(len(table.Reads()), "read")}})
		}
	}
	return report.ShapeSheet{Board: report.Facing(game), Groups: []report.ShapeGroup{group}}
}

// FrontVerdict names the smallest member that is at least nearly as strong as the champion, for a run in a folder.
func FrontVerdict(f *measure.Front, dir string) string {
	if hasTables(f) {
		return equalTimeVerdict(f, dir) + outdone(f, dir)
	}
	m := f.NearlyAsStrong
	if m == nil {
		return fmt.Sprintf("The champion has %s. No smaller member of the front proved nearly as strong.", describeSize(f.Champion))
	}
	file := filepath.Join(dir, filepath.FromSlash(m.Agent))
	return fmt.Sprintf("The champion has %s. A smaller member of the front is %s: %s, with %s, scores %s against it.",
		describeSize(f.Champion), strength(m), file, describeSize(m.Size), report.Range("%.3f", m.AgainstChampion.ScoreEstimate()))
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
	return report.Counted(s.Links, "link") + " and " + report.Counted(s.Hidden, "hidden node")
}
