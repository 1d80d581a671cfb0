package compare

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/pages"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/stats"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/cli/internal/lab/tournament"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
)

// Result is what a comparison found.
type Result struct {
	Entrants    []Score               `json:"entrants"`
	Differences []Difference          `json:"differences"`
	Unequal     []string              `json:"unequal"` // the settings in which the tasks differ, and "games played" or "CPU time"
	Test        string                `json:"test"`
	Against     string                `json:"against"`
	Method      string                `json:"method"`
	Standings   []tournament.Standing `json:"standings"`
	LeftOut     []Failure             `json:"left_out"`
	Extensions  []study.Extension     `json:"extensions"`         // those that the results include
	Pending     []study.Extension     `json:"pending_extensions"` // those that have yet to finish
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
	Playouts    *float64  `json:"playouts"` // the geometric mean of the runs' short ratings, if each has one
	Nodes       *float64  `json:"nodes"`    // the champions' mean of hidden nodes, if they have models
	Links       *float64  `json:"links"`
	IsControl   bool      `json:"control"`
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
	Detectable  float64 `json:"detectable"` // the least true difference that the test would find four times in five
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

// games returns those of the trial's training, which a control has none of.
func (t trial) games() float64 {
	if t.Snapshot == nil {
		return 0
	}
	return float64(t.Summary.GamesPlayed)
}

func (t trial) seconds() float64 {
	if t.Snapshot == nil {
		return 0
	}
	return t.CPUSeconds
}

// nodes returns the hidden ones of the champion, or NaN if it has no model.
func (t trial) nodes() float64 {
	if t.size == nil {
		return math.NaN()
	}
	return float64(t.size.Hidden)
}

func (t trial) links() float64 {
	if t.size == nil {
		return math.NaN()
	}
	return float64(t.size.Links)
}

// estimates returns the score of each seed's champion, with its interval.
func estimates(trials []trial) (scores []arena.Estimate) {
	for _, t := range trials {
		scores = append(scores, t.record.ScoreEstimate())
	}
	return scores
}

// publish writes results.csv and the report.
func (c *comparison) publish() (*Result, error) {
	r := &Result{
		Test: testName, Against: c.opponent(), Differences: []Difference{}, Page: &report.Page{Title: "Comparison on " + c.Game},
		// An empty list is [] in JSON, and not null.
		LeftOut:    append([]Failure{}, c.failures...),
		Extensions: append([]study.Extension{}, c.extent.Extensions...),
		Pending:    append([]study.Extension{}, c.Extensions[len(c.extent.Extensions):]...),
	}
	seeds := len(c.trials[0])
	if len(r.Pending) > 0 {
		advice := "The command resume goes on with that."
		if c.Seeds > seeds {
			advice = fmt.Sprintf("The command resume goes on with that, and --seeds %d takes back any seeds that were added.", seeds)
		}
		r.Page.Warn(fmt.Sprintf("These results are from before %s, which has not finished. %s", listChanges(r.Pending), advice))
	}
	if c.ranking == nil {
		r.Page.Warn(fmt.Sprintf("This comparison has not finished: it has %d of its %d seeds.", seeds, c.extent.Seeds))
	} else if seeds < enoughSeeds {
		r.Page.Warn(fmt.Sprintf("%d seeds say little of how runs vary: use at least %d.", seeds, enoughSeeds))
	}
	for _, failure := range c.failures {
		r.Page.Warn(fmt.Sprintf("%s is left out: %s.", failure.Name, failure.Reason))
	}
	c.addScores(r)
	if seeds > 1 && len(c.entrants) > 1 {
		c.addDifferences(r)
	}
	what := fmt.Sprintf("This compares %s on %s, with %s each.", report.Counted(len(r.Entrants), "entrant"), c.Game, report.Counted(seeds, "seed"))
	r.Page.Lead(sentences(what, r.answer(), r.certainty(), describeFailures(r.LeftOut), describeExtensions(r.Extensions)))
	c.addSweeps(r)
	c.addCurves(r.Page)
	c.addSettings(r)
	r.Method = c.method()
	r.Page.Heading("Method")
	r.Page.Passage("method", r.Method)
	if c.ranking != nil {
		r.Page.Heading("Tournament of the champions")
		c.ranking.AddTo(r.Page, true)
		r.Standings = c.ranking.Standings
	}
	all := c.table()
	r.Page.Heading("Every run")
	r.Page.Table("results", all)
	if err := files.Write(filepath.Join(c.Dir, "results.csv"), all.CSV()); err != nil {
		return nil, err
	}
	return r, c.Publish(r.Page)
}

// answer says in a sentence what the comparison has found.
func (r *Result) answer() string {
	if only := r.Entrants[0]; len(r.Entrants) == 1 {
		return fmt.Sprintf("%s has a mean score of %.3f against %s, and no entrant is left to compare it with.", only.Name, only.Score, r.Against)
	}
	best := r.best()
	text := fmt.Sprintf("%s has the highest mean score against %s, %.3f", best.Name, r.Against, best.Score)
	var near []string
	for _, d := range r.Differences {
		if !d.Significant && d.A == best.Name {
			near = append(near, d.B)
		} else if !d.Significant && d.B == best.Name {
			near = append(near, d.A)
		}
	}
	switch {
	case len(r.Differences) == 0:
		return text + "."
	case len(near) == 0:
		return text + ", and its lead over every other entrant is significant."
	}
	return text + ", but these seeds cannot tell it from " + strings.Join(near, " or ") + "."
}

func (r *Result) best() Score {
	return slices.MaxFunc(r.Entrants, func(a, b Score) int { return cmp.Compare(a.Score, b.Score) })
}

// certainty says in a sentence how sure the highest score is.
func (r *Result) certainty() string {
	best := r.best()
	if best.Low == nil || best.High == nil {
		return "One seed cannot show how sure that is."
	}
	return fmt.Sprintf("Its 95%% interval across the seeds is %.3f to %.3f.", *best.Low, *best.High)
}

func (c *comparison) addScores(r *Result) {
	table := report.NewTable("entrant", "score", "rating", "games played", "CPU seconds", "nodes", "links")
	figure := report.Intervals{X: "score against " + c.opponent()}
	for i, trials := range c.trials {
		mean, rating := stats.Share(estimates(trials)), meanRating(trials)
		nodes, links := stat.Mean(each(trials, trial.nodes), nil), stat.Mean(each(trials, trial.links), nil)
		s := Score{
			Name: c.entrants[i], Score: mean.Value, Low: report.Finite(mean.Low), High: report.Finite(mean.High),
			Scores:      each(trials, func(t trial) float64 { return t.record.Score }),
			GamesPlayed: stat.Mean(each(trials, trial.games), nil),
			CPUSeconds:  stat.Mean(each(trials, trial.seconds), nil),
			Playouts:    report.Finite(rating.Value),
			Nodes:       report.Finite(nodes),
			Links:       report.Finite(links),
			IsControl:   c.IsControl(c.entrants[i]),
		}
		r.Entrants = append(r.Entrants, s)
		figure.Rows = append(figure.Rows, report.Interval{Name: s.Name, Estimate: mean, Samples: s.Scores})
		table.Add(report.Text(s.Name), report.Range("%.3f", mean), report.Range("%.0f", rating),
			report.Count(int(s.GamesPlayed)), report.Number("%.1f", s.CPUSeconds), report.Number("%.1f", nodes), report.Number("%.0f", links))
	}
	r.Page.Say(fmt.Sprintf("Each champion played %s %s games on %s openings, at depth %d. "+
		"A score counts a win as 1 and a draw as a half. Means and 95%% intervals are across the seeds, of which there are %d.",
		c.opponent(), report.Count(c.Games), runs.TestOpenings(c.snapshots()), c.Depth, len(c.trials[0])))
	r.Page.Table("scores", table)
	r.Page.Say("A rating is how many random games mcts must try out before each move to match a champion. It is blank " +
		"for a control, or if a run was too short to measure its own. Nodes and links are the champions' means, and only hidden nodes count.")
	r.Page.Figure("scores", figure, "Each entrant's mean score and its interval. The rings are its seeds.")
}

// meanRating returns the geometric mean of the runs' ratings, or NaN if one has none.
func meanRating(trials []trial) arena.Estimate {
	logs := stats.Mean(each(trials, func(t trial) float64 {
		if t.Snapshot == nil || t.Summary.Rating == nil || t.Summary.Rating.Playouts == nil {
			return math.NaN()
		}
		return math.Log(*t.Summary.Rating.Playouts)
	}))
	return arena.Estimate{Value: math.Exp(logs.Value), Low: math.Exp(logs.Low), High: math.Exp(logs.High)}
}

func (c *comparison) addSweeps(r *Result) {
	for n, sweep := range c.Sweeps {
		heatmap := report.Heatmap{Y: sweep.Keys[0], X: sweep.Keys[1], Rows: sweep.Rows, Columns: sweep.Columns}
		for names := range slices.Chunk(sweep.Entrants, len(sweep.Columns)) {
			row := slices.Repeat([]float64{math.NaN()}, len(names))
			for column, name := range names {
				if i := slices.Index(c.entrants, name); i >= 0 {
					row[column] = r.Entrants[i].Score
				}
			}
			heatmap.Scores = append(heatmap.Scores, row)
		}
		name := fmt.Sprintf("sweep-%d", n+1)
		r.Page.Heading("The sweep of " + sweep.Name)
		r.Page.Figure(name, heatmap, "The mean score at each pair of values. Bluer is higher; the differences above say whether that is more than luck.")
		r.Page.Table(name, heatmap.Table())
	}
}

func (c *comparison) addDifferences(r *Result) {
	var raw []float64
	tests := len(r.Entrants) * (len(r.Entrants) - 1) / 2
	for i, a := range r.Entrants {
		for j := i + 1; j < len(r.Entrants); j++ {
			b := r.Entrants[j]
			d, p := stats.Welch(estimates(c.trials[i]), estimates(c.trials[j]))
			r.Differences = append(r.Differences, Difference{
				A: a.Name, B: b.Name, Difference: d.Value, Low: max(d.Low, -1), High: min(d.High, 1),
				Detectable: min(stats.Detectable(estimates(c.trials[i]), estimates(c.trials[j]), tests), 1),
			})
			raw = append(raw, p)
		}
	}
	table := report.NewTable("A", "B", "A less B", "p", "verdict")
	for i, p := range stats.Holm(raw) {
		d := &r.Differences[i]
		verdict := fmt.Sprintf("not significant; it could have missed %.3f", d.Detectable)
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
	if len(r.Extensions) > 0 {
		r.Page.Warn("These verdicts do not allow for " + listChanges(r.Extensions) + ", after the comparison began.")
	}
	if slices.ContainsFunc(r.Differences, func(d Difference) bool { return !d.Significant }) {
		r.Page.Say("What it could have missed is a true difference that would go unfound one time in five. More seeds lower it.")
	}
}

func (c *comparison) addCurves(p *report.Page) {
	entrants, all := c.learners()
	groups := make([][]*runs.Snapshot, len(all))
	for i, trials := range all {
		for _, t := range trials {
			groups[i] = append(groups[i], t.Snapshot)
		}
	}
	pages.AddCurves(p, entrants, groups)
}

func (c *comparison) addSettings(r *Result) {
	var lists [][]settings.Setting
	entrants, all := c.learners()
	for _, trials := range all {
		lists = append(lists, trials[0].Comparable())
	}
	r.Page.Heading("Settings")
	r.Unequal = unequal(lists)
	if len(r.Unequal) > 0 {
		r.Page.Warn("The entrants had different tasks: they differ in " + strings.Join(r.Unequal, ", ") + ".")
	}
	run := all[0][0]
	trained := slices.DeleteFunc(slices.Clone(r.Entrants), func(s Score) bool { return s.IsControl })
	spent, warning := "games played", unequalGames(trained)
	if run.Info.Timed["time"] > 0 {
		spent, warning = "CPU time", unequalTimes(trained)
	}
	if warning != "" && !slices.Contains(r.Unequal, "budget") {
		r.Unequal = append(r.Unequal, spent)
		r.Page.Warn(warning)
	}
	if len(r.Unequal) == 0 {
		who := "All"
		if len(trained) < len(r.Entrants) {
			who = "All but the controls"
		}
		r.Page.Say(fmt.Sprintf("%s had the same length, inputs=%s and depth=%s, and trained against %s.",
			who, run.Setting("inputs"), run.Setting("depth"), describeOpponents(run)))
	}
	for _, note := range c.Notes {
		r.Page.Say(note)
	}
	if t := pages.Differences(entrants, lists); len(t.Rows) > 0 {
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
			folder := ""
			if run.Snapshot != nil {
				folder, _ = filepath.Rel(c.Dir, run.Dir) // which it is in
			}
			t.Add(report.Text(c.entrants[i]), report.Count(run.seed), report.Count(int(run.games())), report.Number("%.1f", run.seconds()),
				report.Count(run.record.Wins), report.Count(run.record.Draws), report.Count(run.record.Losses),
				report.Range("%.3f", run.record.ScoreEstimate()), report.Text(filepath.ToSlash(folder)))
		}
	}
	return t
}
