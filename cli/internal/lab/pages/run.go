// Package pages writes about runs: the report of one, the overlay of several, and the tables, curves and
// sentences that other reports share.
package pages

import (
	"fmt"

	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
)

// Save writes a run's report in its folder.
func Save(s *runs.Snapshot, game *games.Game) error {
	page, err := Run(s, game)
	if err != nil {
		return err
	}
	return page.Save(s.Dir)
}

// Run returns a run's report.
func Run(s *runs.Snapshot, game *games.Game) (*report.Page, error) {
	p := &report.Page{
		Title:   fmt.Sprintf("%s %s: recipe %s, seed %s", s.Info.Learner, s.Info.Game, s.Info.Recipe, s.Setting("seed")),
		Command: s.Command(),
	}
	if s.Summary == nil {
		p.Warn("This run has not finished.")
	} else {
		p.Say(fmt.Sprintf("The run played %s games in %.0f s of CPU time, with Spar %s on %s.",
			report.Count(s.Summary.GamesPlayed), s.CPUSeconds, s.Info.Version, s.Info.Platform))
		if len(s.Rows) == 0 || s.Rows[len(s.Rows)-1].Step < 2 {
			p.Warn("This run is too short to judge its method by: it took only one generation or round.")
		}
		for _, note := range Notes(s.Summary, s.Info) {
			p.Say(note)
		}
		p.Heading("The champion in fresh games")
		p.Table("held-out", FigureTable(s.Summary.HeldOut))
		p.Say("A score counts a win as 1 and a draw as a half. " + explainOpenings(s) + " The depth is " +
			"the plies that are searched. wpc adds up fixed weights for the pieces, and mcts searches by playing games out at random. " +
			"Intervals are 95%, over openings. They describe this champion, and say nothing of other seeds.")
		if rating := s.Summary.Rating; rating != nil {
			p.Say(rating.Verdict() + " The command rate narrows it.")
			rungs := rating.Table()
			rungs.Details = true
			p.Table("rating", rungs)
		}
		addProfile(s, p)
	}
	p.Heading("Learning")
	p.Chart("curve", report.Chart{X: "games played", Y: "score against " + s.Setting("yardstick"), Series: []report.Series{Curve(s, "leader")}},
		"The leading model on "+s.TestOpenings()+" openings, with its 95% interval.")
	addGrowth(s, p)
	addShapes(s, p, game)
	addSpecies(s, p)
	addHypervolume(s, p)
	addFitness(s, p)
	if s.Summary != nil {
		addAncestry(s, p)
		addFront(s, p)
		if err := addChampion(s, p, game); err != nil {
			return nil, err
		}
	}
	p.Heading("Settings")
	all := &report.Table{Head: []string{"setting", "value", "meaning"}, Details: true}
	for _, setting := range s.Settings {
		all.Add(report.Text(setting.Key), report.Text(setting.Value), report.Text(setting.Comment))
	}
	p.Table("settings", all)
	return p, nil
}

func explainOpenings(s *runs.Snapshot) string {
	if s.SawUnseen {
		return "The openings are random ones, and the run's files may have had the same."
	}
	return "Unseen openings are random ones that training never draws."
}

// answer says in a sentence what a finished run has found.
func answer(s *runs.Snapshot, champion *models.Model) string {
	kind := fmt.Sprintf("tables of %s weights", report.Count(champion.Size()))
	if champion.Network() != nil {
		kind = "a network of " + describeSize(measure.SizeOf(champion))
	}
	unseen := s.Summary.Unseen()
	return fmt.Sprintf("The champion, %s, scores %s against %s on %s openings, at depth %d.",
		kind, report.Range("%.2f", unseen.ScoreEstimate()), unseen.Opponent, s.TestOpenings(), unseen.Depth)
}
