package compare

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/disk"
	"github.com/spar/spar/internal/report"
	"github.com/spar/spar/internal/runs"
	"github.com/spar/spar/internal/settings"
	"github.com/spar/spar/internal/stats"
	"github.com/spar/spar/internal/tournament"
)

// Result is what a comparison found.
type Result struct {
	Entrants    []Score               `json:"entrants"`
	Differences []Difference          `json:"differences"`
	Test        string                `json:"test"`
	Standings   []tournament.Standing `json:"standings"`
	Page        *report.Page          `json:"-"`
}

// Score is an entrant's mean over the seeds.
type Score struct {
	Name        string    `json:"name"`
	Score       float64   `json:"score"`
	Low         float64   `json:"score_low"`
	High        float64   `json:"score_high"`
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

// publish writes results.csv and the report. The ranking is nil until the tournament is played.
func (c *comparison) publish(ranking *tournament.Result) (*Result, error) {
	r, seeds := &Result{Test: testName, Page: &report.Page{Title: "Comparison on " + c.Game}}, len(c.trials[0])
	if ranking == nil {
		r.Page.Warn(fmt.Sprintf("This comparison has not finished: it has %d of its %d seeds.", seeds, c.Seeds))
	} else if seeds < enoughSeeds {
		r.Page.Warn(fmt.Sprintf("%d seeds say little of how runs vary: use at least %d.", seeds, enoughSeeds))
	}
	c.addScores(r)
	if seeds > 1 {
		c.addDifferences(r)
	}
	c.addCurves(r.Page)
	c.addSettings(r.Page)
	if ranking != nil {
		r.Page.Heading("Tournament of the champions")
		ranking.AddTo(r.Page, true)
		r.Standings = ranking.Standings
	}
	all := c.table()
	r.Page.Heading("Every run")
	r.Page.Table("results", all)
	if err := disk.Write(filepath.Join(c.Dir, "results.csv"), all.CSV()); err != nil {
		return nil, err
	}
	return r, c.Publish(r.Page)
}

func (c *comparison) addScores(r *Result) {
	table, figure := report.NewTable("entrant", "score", "games played", "CPU seconds"), report.Intervals{X: "score against wpc"}
	for i, trials := range c.trials {
		scores := each(trials, func(t trial) float64 { return t.record.Score })
		mean := stats.Share(scores)
		s := Score{
			c.Entrants[i], mean.Value, mean.Low, mean.High, scores,
			stat.Mean(each(trials, func(t trial) float64 { return float64(t.Summary.GamesPlayed) }), nil),
			stat.Mean(each(trials, func(t trial) float64 { return t.CPUSeconds }), nil),
		}
		r.Entrants, figure.Rows = append(r.Entrants, s), append(figure.Rows, report.Interval{Name: s.Name, Estimate: mean, Samples: scores})
		table.Add(report.Text(s.Name), report.Range("%.3f", mean), report.Count(int(s.GamesPlayed)), report.Number("%.1f", s.CPUSeconds))
	}
	r.Page.Say(fmt.Sprintf("Each champion played wpc %s games on unseen openings, both at depth %d. These are means over %d seeds, with 95%% intervals across them.",
		report.Count(c.Games), c.Depth, len(c.trials[0])))
	r.Page.Table("scores", table)
	r.Page.Figure("scores", figure, "Each entrant's mean score and its interval. The rings are its seeds.")
}

func (c *comparison) addDifferences(r *Result) {
	var raw []float64
	for i, a := range r.Entrants {
		for _, b := range r.Entrants[i+1:] {
			// Scores that agree exactly are still only known to a game.
			d, p := stats.Welch(a.Scores, b.Scores, 1/math.Pow(float64(c.Games), 2))
			r.Differences, raw = append(r.Differences, Difference{A: a.Name, B: b.Name, Difference: d.Value, Low: d.Low, High: d.High}), append(raw, p)
		}
	}
	table := report.NewTable("A", "B", "A less B", "p", "verdict")
	for i, p := range stats.Holm(raw) {
		d, verdict := &r.Differences[i], "not significant"
		if d.P, d.Significant = p, p < 0.05; d.Significant {
			verdict = map[bool]string{true: d.A, false: d.B}[d.Difference > 0] + " is better"
		}
		table.Add(report.Text(d.A), report.Text(d.B), report.Range("%+.3f", arena.Estimate{Value: d.Difference, Low: d.Low, High: d.High}),
			report.Number("%.2g", p), report.Text(verdict))
	}
	r.Page.Heading("Differences")
	r.Page.Table("differences", table)
	r.Page.Say("The test is " + testName + ", at 5%. The intervals are not corrected.")
}

func (c *comparison) addCurves(p *report.Page) {
	byGames := report.Chart{X: "games played", Y: "score against " + c.trials[0][0].Setting("yardstick")}
	byTime := report.Chart{X: "CPU seconds", Y: byGames.Y}
	for i, trials := range c.trials {
		var games, times []report.Series
		for _, t := range trials {
			games, times = append(games, t.Curve("")), append(times, t.TimedCurve(""))
		}
		byGames.Series = append(byGames.Series, runs.MeanCurve(c.Entrants[i], games))
		byTime.Series = append(byTime.Series, runs.MeanCurve(c.Entrants[i], times))
	}
	p.Heading("Learning")
	p.Chart("curves", byGames, "The leading model on openings that training never draws: the mean over the seeds, with its 95% interval.")
	p.Chart("curves-by-time", byTime, "The same against CPU time.")
}

func (c *comparison) addSettings(p *report.Page) {
	var lists [][]settings.Setting
	for _, trials := range c.trials {
		lists = append(lists, trials[0].Settings)
	}
	p.Heading("Settings")
	if keys := unequal(lists); len(keys) > 0 {
		p.Warn("The entrants had different tasks: they differ in " + strings.Join(keys, ", ") + ".")
	} else {
		run := c.trials[0][0]
		p.Say(fmt.Sprintf("All had the same length, and inputs %s, opponents %s and depth %s.", run.Setting("inputs"), run.Setting("opponents"), run.Setting("depth")))
	}
	if t := runs.Differences(c.Entrants, lists); len(t.Rows) > 0 {
		p.Say("Of the settings that they have in common, these differ:")
		p.Table("settings", t)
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
