package pages

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/internal/base/settings"
)

// Overlay returns one report of several runs of a game.
func Overlay(all []*runs.Snapshot) (*report.Page, error) {
	p := &report.Page{Title: fmt.Sprintf("%d runs of %s", len(all), all[0].Info.Game)}
	yardstick, depth := all[0].Setting("yardstick"), all[0].Setting("depth")
	var groups [][]*runs.Snapshot
	finals := report.NewTable("run", "learner", "games", "CPU s", "yardstick", "depth", "score on "+runs.TestOpenings(all)+" openings")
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
		dirs, lists, groups = append(dirs, s.Dir), append(lists, s.Comparable()), append(groups, []*runs.Snapshot{s})
	}
	p.Lead(overlayOpening(all))
	for _, s := range all {
		if s.Summary != nil && s.Summary.HasNotLearned() {
			p.Warn(s.Dir + ": " + NotLearned(s.Summary))
		}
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

// overlayOpening says what was run, which champion is strongest, and how sure that is.
func overlayOpening(all []*runs.Snapshot) string {
	what := fmt.Sprintf("These are %d runs that learn %s.", len(all), all[0].Info.Game)
	finished := slices.DeleteFunc(slices.Clone(all), func(s *runs.Snapshot) bool { return s.Summary == nil })
	if len(finished) == 0 {
		return what + " None has finished."
	}
	best := slices.MaxFunc(finished, func(a, b *runs.Snapshot) int { return cmp.Compare(a.Summary.Unseen().Score, b.Summary.Unseen().Score) })
	unseen := best.Summary.Unseen()
	return fmt.Sprintf("%s The champion of %s has the highest score, %.3f against %s. That is from %s games, which give a 95%% interval of %.3f to %.3f.",
		what, best.Dir, unseen.Score, unseen.Opponent, report.Count(unseen.Games), unseen.ScoreLow, unseen.ScoreHigh)
}

// Differences lists the settings that are not the same in all of some runs, leaving out those that
// only one learner among several has.
func Differences(names []string, each [][]settings.Setting) *report.Table {
	t, seen := report.NewTable(append([]string{"setting"}, names...)...), map[string]bool{}
	for _, setting := range slices.Concat(each...) {
		if seen[setting.Key] {
			continue
		}
		seen[setting.Key] = true
		row, differs := make([]report.Cell, len(each)), false
		for i, list := range each {
			if at := slices.IndexFunc(list, func(s settings.Setting) bool { return s.Key == setting.Key }); at >= 0 {
				row[i], differs = report.Text(list[at].Value), differs || list[at].Value != setting.Value
			} else {
				differs = differs || setting.IsLength && setting.Value != "0"
			}
		}
		if differs {
			t.Add(append([]report.Cell{report.Text(setting.Key)}, row...)...)
		}
	}
	return t
}
