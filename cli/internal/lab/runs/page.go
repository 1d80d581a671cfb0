package runs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/models"
)

// Page returns the run's report.
func (s *Snapshot) Page(game *games.Game) (*report.Page, error) {
	p := &report.Page{
		Title:   fmt.Sprintf("%s %s: recipe %s, seed %s", s.Info.Learner, s.Info.Game, s.Info.Recipe, s.Setting("seed")),
		Command: repeatCommand(s.Info, filepath.Join(s.Dir, ConfigFile)),
	}
	if s.Summary == nil {
		p.Warn("This run has not finished.")
	} else {
		p.Say(fmt.Sprintf("The run played %s games in %.0f s of CPU time, with Spar %s on %s.",
			report.Count(s.Summary.GamesPlayed), s.CPUSeconds, s.Info.Version, s.Info.Platform))
		if len(s.Rows) < 2 {
			p.Warn("This run is too short to judge its method by: it took only one generation or round.")
		}
		for _, note := range s.Summary.Notes(s.Info) {
			p.Say(note)
		}
		p.Heading("The champion in fresh games")
		p.Table("held-out", s.Summary.Table())
		p.Say("A score counts a win as 1 and a draw as a half. " + s.explainOpenings() + " The depth is " +
			"the plies that are searched. wpc adds up fixed weights for the pieces, and mcts searches by playing games out at random. " +
			"Intervals are 95%, over openings. They describe this champion, and say nothing of other seeds.")
		if rating := s.Summary.Rating; rating != nil {
			p.Say(rating.Verdict() + " The command rate narrows it.")
			rungs := rating.Table()
			rungs.Details = true
			p.Table("rating", rungs)
		}
		s.addProfile(p)
	}
	p.Heading("Learning")
	p.Chart("curve", report.Chart{X: "games played", Y: "score against " + s.Setting("yardstick"), Series: []report.Series{s.Curve("leader")}},
		"The leading model on "+s.TestOpenings()+" openings, with its 95% interval.")
	s.addGrowth(p)
	s.addFitness(p)
	if s.Summary != nil {
		s.addFront(p)
		if err := s.addChampion(p, game); err != nil {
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

func (s *Snapshot) explainOpenings() string {
	if s.SawUnseen {
		return "The openings are random ones, and the run's files may have had the same."
	}
	return "Unseen openings are random ones that training never draws."
}

// TestOpenings is the word for the openings that some runs are measured on. They are unseen only if they are to all.
func TestOpenings(all []*Snapshot) string {
	shared := checkpoint{SawUnseen: slices.ContainsFunc(all, func(s *Snapshot) bool { return s.SawUnseen })}
	return shared.TestOpenings()
}

// answer says in a sentence what a finished run has found.
func (s *Snapshot) answer(champion *models.Model) string {
	kind := fmt.Sprintf("tables of %s weights", report.Count(champion.Size()))
	if champion.Network() != nil {
		kind = "a network of " + sizeOf(champion).describe()
	}
	unseen := s.Summary.Unseen()
	return fmt.Sprintf("The champion, %s, scores %s against %s on %s openings, at depth %d.",
		kind, report.Range("%.2f", unseen.ScoreEstimate()), unseen.Opponent, s.TestOpenings(), unseen.Depth)
}

func repeatCommand(info Info, config string) string {
	return fmt.Sprintf("%s %s %s --config %s", cmp.Or(info.Program, "spar"), info.Learner, info.Game, names.ShellWord(config))
}

// Table returns the champion's results.
func (s *Summary) Table() *report.Table { return figureTable(s.HeldOut) }

func figureTable(figures []Figure) *report.Table {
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

// Overlay returns one report of several runs of a game.
func Overlay(all []*Snapshot) (*report.Page, error) {
	p := &report.Page{Title: fmt.Sprintf("%d runs of %s", len(all), all[0].Info.Game)}
	yardstick, depth := all[0].Setting("yardstick"), all[0].Setting("depth")
	var groups [][]*Snapshot
	finals := report.NewTable("run", "learner", "games", "CPU s", "yardstick", "depth", "score on "+TestOpenings(all)+" openings")
	var dirs []string
	var lists [][]settings.Setting
	for _, s := range all {
		if s.Info.Game != all[0].Info.Game {
			return nil, fmt.Errorf("%q is a run of %s and %q one of %s: a report is of one game", all[0].Dir, all[0].Info.Game, s.Dir, s.Info.Game)
		}
		if s.Settings != nil && (s.Setting("yardstick") != yardstick || s.Setting("depth") != depth) {
			p.Warn(s.Dir + " has another yardstick or depth than the first run, so their scores measure different things.")
		}
		played, score := report.Cell{}, report.Text("not finished")
		if s.Summary != nil {
			played, score = report.Count(s.Summary.GamesPlayed), report.Range("%.3f", s.Summary.Unseen().ScoreEstimate())
		}
		finals.Add(report.Text(s.Dir), report.Text(s.Info.Learner), played, report.Number("%.0f", s.CPUSeconds),
			report.Text(s.Setting("yardstick")), report.Text(s.Setting("depth")), score)
		dirs, lists, groups = append(dirs, s.Dir), append(lists, s.Comparable()), append(groups, []*Snapshot{s})
	}
	p.Table("runs", finals)
	p.Say("Intervals are 95%, over openings. To test a difference between methods across seeds, use compare.")
	AddCurves(p, dirs, groups)
	if t := Differences(dirs, lists); len(t.Rows) > 0 {
		p.Heading("Settings that differ")
		p.Table("settings", t)
	}
	return p, nil
}

// AddCurves adds a section with a learning curve for each group of runs that differ only in their seeds.
func AddCurves(p *report.Page, names []string, groups [][]*Snapshot) {
	yardstick := groups[0][0].Setting("yardstick")
	if slices.ContainsFunc(groups, func(g []*Snapshot) bool { return g[0].Setting("yardstick") != yardstick }) {
		yardstick = "each one's own yardstick"
	}
	byGames, byTime := report.Chart{X: "games played", Y: "score against " + yardstick}, report.Chart{X: "CPU seconds", Y: "score against " + yardstick}
	for i, group := range groups {
		var games, times []report.Series
		for _, run := range group {
			games, times = append(games, run.Curve(names[i])), append(times, run.curve(names[i], func(row Row) float64 { return row.CPUSeconds }))
		}
		byGames.Series, byTime.Series = append(byGames.Series, MeanCurve(names[i], games)), append(byTime.Series, MeanCurve(names[i], times))
	}
	p.Heading("Learning")
	p.Chart("curves", byGames,
		"The leading model on "+TestOpenings(slices.Concat(groups...))+" openings, with its 95% interval. Of several seeds, it is their mean.")
	p.Chart("curves-by-time", byTime, "The same against CPU time.")
}
