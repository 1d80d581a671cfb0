// Package pages writes about runs: the report of one, the overlay of several, and the tables, curves and
// sentences that other reports share.
package pages

import (
	"fmt"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
)

// Save writes a run's report in its folder.
func Save(s *runs.Snapshot, game *games.Game) error {
	page, err := Run(s, game)
	if err != nil {
		return err
	}
	return page.Save(s.Dir)
}

// Run returns a run's report, as a file.
func Run(s *runs.Snapshot, game *games.Game) (*report.Page, error) { return Served(s, game, nil) }

// Opponents gives the address of a game against one of a run's agents, from the agent's path within the run, or "" if there is none.
type Opponents func(agent string) string

// Served returns a run's report, with links to games against its agents if there are opponents.
func Served(s *runs.Snapshot, game *games.Game, opponents Opponents) (*report.Page, error) {
	p := &report.Page{
		Title:   fmt.Sprintf("%s %s: recipe %s, seed %s", s.Info.Learner, s.Info.Game, s.Info.Recipe, s.Setting("seed")),
		Command: s.Command(),
	}
	var champion *agents.Agent
	if s.Summary == nil {
		addProgress(s, p)
	} else {
		var err error
		if champion, err = s.ReadChampion(game); err != nil {
			return nil, fmt.Errorf("the champion of %s: %w", s.Dir, err)
		}
		addOpening(s, p, champion.Model)
		p.Heading("The champion in fresh games")
		p.Table("held-out", FigureTable(s.Summary.HeldOut))
		if s.SawUnseen {
			p.Say("The openings are random ones, and the run's files may have had the same.")
		}
		if rating := s.Summary.Rating; rating != nil {
			p.Say(rating.Verdict() + " The command rate plays more games, and so says more.")
			rungs := rating.Table()
			rungs.Details = true
			p.Table("rating", rungs)
		}
		addProfile(s, p)
	}
	addLearning(s, p)
	addGrowth(s, p)
	addShapes(s, p, game)
	addSpecies(s, p)
	addHypervolume(s, p)
	addFitness(s, p)
	if s.Summary != nil {
		if err := addFront(s, p, game, champion.Model, opponents); err != nil {
			return nil, err
		}
		addAncestry(s, p)
		if err := addChampion(s, p, game, champion); err != nil {
			return nil, err
		}
	}
	p.Heading("Settings")
	p.Say(fmt.Sprintf("It ran with Spar %s on %s.", s.Info.Version, s.Info.Platform))
	all := &report.Table{Head: []string{"setting", "value", "meaning"}, Details: true}
	for _, setting := range s.Settings {
		all.Add(report.Text(setting.Key), report.Text(setting.Value), report.Text(setting.Comment))
	}
	p.Table("settings", all)
	return p, nil
}
