package compare

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/lab/report"
	"github.com/spar/spar/internal/lab/runs"
	"github.com/spar/spar/internal/lab/stats"
	"github.com/spar/spar/internal/lab/tournament"
)

// Result is what a comparison found.
type Result struct {
	Entrants    []Score               `json:"entrants"`
	Differences []Difference          `json:"differences"`
	Unequal     []string              `json:"unequal"` // the settings in which the tasks differ, and "games played"
	Test        string                `json:"test"`
	Standings   []tournament.Standing `json:"standings"`
	Page        *report.Page          `json:"-"`
}

// Score is an entrant's mean over the seeds.
type Score struct {
	Name        string    `json:"name"`
	Score       float64   `json:"score"`
	Low         *float64  `json:"score_low"`
	High        *float64  `json:"score_high"`
	Scores      []float64 `json:"scores"` // of each seed
	GamesPlayed float64   `json:"games_played"`
	CPUSeconds  float64   `json:"cpu_seconds"`
}

// Difference is A's score less B's.
type Difference struct {
	A           string  `json:"a"`
	B           string  `json:"b"`
	Difference  float64 `json:"difference"`
	Low         float64 `json:"low"`
	High        float64 `json:"high"`
	P           float64 `json:"p"` // corrected for the number of differences
	Significant bool    `json:"significant"`
}

const (
	testName    = "Welch's t-test across seeds, Holm-corrected"
	enoughSeeds = 5
)

func each(trials []trial, measure func(trial) float64) (values []float64) {
	for _, t := range trials {
		values = append(values, measure(t))
	}
	return values
}

// estimates returns the score of each seed's champion, with its interval.
func estimates(trials []trial) (scores []arena.Estimate) {
	for _, t := range trials {
		scores = append(scores, t.record.ScoreEstimate())
	}
	return scores
}

// publish writes results.csv and the report. The ranking is nil until the tournament is played.
func (c *comparison) publish(ranking *tournament.Result) (*Result, error) {
	r, seeds := &Result{Test: testName, Differences: []Difference{}, Page: &report.Page{Title: "Comparison on " + c.Game}}, len(c.trials[0])
	if ranking == nil {
		r.Page.Warn(fmt.Sprintf("This comparison has not finished: it has %d of its %d seeds.", seeds, c.Seeds))
	} else if seeds < enoughSeeds {
		r.Page.Warn(fmt.Sprintf("%d seeds say little of how runs vary: use at least %d.", seeds, enoughSeeds))
	}
	for _, failure := range c.failures {
		r.Page.Warn(failure)
	}
	c.addScores(r)
	if seeds > 1 {
		c.addDifferences(r)
	}
	c.addCurves(r.Page)
	c.addSettings(r)
	if ranking != nil {
		r.Page.Heading("Tournament of the champions")
		ranking.AddTo(r.Page, true)
		r.Standings = ranking.Standings
	}
	all := c.table()
	r.Page.Heading("Every run")
	r.Page.Table("results", all)
	if err := files.Write(filepath.Join(c.Dir, "results.csv"), all.CSV()); err != nil {
		return nil, err
	}
	return r, c.Publish(r.Page)
}

func (c *comparison) addScores(r *Result) {
	table, figure := report.NewTable("entrant", "score", "games played", "CPU seconds"), report.Intervals{X: "score against wpc"}
	for i, trials := range c.trials {
		scores := each(trials, func(t trial) float64 { return t.record.Score })
		mean := stats.Share(estimates(trials))
		s := Score{
			c.Entrants[i], mean.Value, report.Finite(mean.Low), report.Finite(mean.High), scores,
			stat.Mean(each(trials, func(t trial) float64 { return float64(t.Summary.GamesPlayed) }), nil),
			stat.Mean(each(trials, func(t trial) float64 { return t.CPUSeconds }), nil),
		}
		r.Entrants, figure.Rows = append(r.Entrants, s), append(figure.Rows, report.Interval{Name: s.Name, Estimate: mean, Samples: scores})
		table.Add(report.Text(s.Name), report.Range("%.3f", mean), report.Count(int(s.GamesPlayed)), report.Number("%.1f", s.CPUSeconds))
	}
	r.Page.Say(fmt.Sprintf("Each champion played wpc %s games on unseen openings, both at depth %d. Means and 95%% intervals are across the seeds, of which there are %d.",
		report.Count(c.Games), c.Depth, len(c.trials[0])))
	r.Page.Table("scores", table)
	r.Page.Figure("scores", figure, "Each entrant's mean score and its interval. The rings are its seeds.")
}

func (c *comparison) addDifferences(r *Result) {
	var raw []float64
	for i, a := range r.Entrants {
		for j := i + 1; j < len(r.Entrants); j++ {
			b := r.Entrants[j]
			d, p := stats.Welch(estimates(c.trials[i]), estimates(c.trials[j]))
			r.Differences, raw = append(r.Differences, Difference{A: a.Name, B: b.Name, Difference: d.Value, Low: max(d.Low, -1), High: min(d.High, 1)}), append(raw, p)
		}
	}
	table := report.NewTable("A", "B", "A less B", "p", "verdict")
	for i, p := range stats.Holm(raw) {
		d, verdict := &r.Differences[i], "not significant"
		d.P, d.Significant = p, p < 0.05
		if d.Significant && d.Difference > 0 {
			verdict = d.A + " is better"
		} else if d.Significant {
			verdict = d.B + " is better"
		}
		table.Add(report.Text(d.A), report.Text(d.B), report.Range("%+.3f", arena.Estimate{Value: d.Difference, Low: d.Low, High: d.High}),
			report.Number("%.2g", p), report.Text(verdict))
	}
	r.Page.Heading("Differences")
	r.Page.Table("differences", table)
	r.Page.Say("The test is " + testName + ", at 5%. The intervals are not corrected.")
}

func (c *comparison) addCurves(p *report.Page) {
	groups := make([][]*runs.Snapshot, len(c.trials))
	for i, trials := range c.trials {
		for _, t := range trials {
			groups[i] = append(groups[i], t.Snapshot)
		}
	}
	runs.AddCurves(p, c.Entrants, groups)
}

func (c *comparison) addSettings(r *Result) {
	var lists [][]settings.Setting
	for _, trials := range c.trials {
		lists = append(lists, trials[0].Comparable())
	}
	r.Page.Heading("Settings")
	r.Unequal = unequal(lists)
	if len(r.Unequal) > 0 {
		r.Page.Warn("The entrants had different tasks: they differ in " + strings.Join(r.Unequal, ", ") + ".")
	}
	if warning := unequalGames(r.Entrants); warning != "" && !slices.Contains(r.Unequal, "budget") {
		r.Unequal = append(r.Unequal, "games played")
		r.Page.Warn(warning)
	}
	if len(r.Unequal) == 0 {
		run := c.trials[0][0]
		r.Page.Say(fmt.Sprintf("All had the same length, and inputs %s, opponents %s and depth %s.", run.Setting("inputs"), run.Setting("opponents"), run.Setting("depth")))
	}
	for _, note := range c.Notes {
		r.Page.Say(note)
	}
	if t := runs.Differences(c.Entrants, lists); len(t.Rows) > 0 {
		r.Page.Say("Of the settings that they have in common, these differ:")
		r.Page.Table("settings", t)
	}
}

func (c *comparison) table() *report.Table {
	t := report.NewTable("entrant", "seed", "games_played", "cpu_seconds", "wins", "draws", "losses", "score", "run")
	t.Details = true
	for seed := range c.trials[0] {
		for i, trials := range c.trials {
			run := trials[seed]
			t.Add(report.Text(c.Entrants[i]), report.Count(run.seed), report.Count(run.Summary.GamesPlayed), report.Number("%.1f", run.CPUSeconds),
				report.Count(run.record.Wins), report.Count(run.record.Draws), report.Count(run.record.Losses),
				report.Range("%.3f", run.record.ScoreEstimate()), report.Text("runs/"+filepath.Base(run.Dir)))
		}
	}
	return t
}
