package papers

import (
	"context"
	"fmt"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/pages"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/stats"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/search"
)

// johnsonChampions are the published percentages of his ten champions.
var johnsonChampions = []float64{70.5, 72, 69, 82.5, 78.9, 78, 85, 83, 76, 78.5}

// johnsonMean is their mean.
const johnsonMean = 77.3

func johnson(ctx context.Context, t *trial) error {
	count, games := t.sized(len(johnsonChampions), 3), t.sized(2000, 100)
	t.Expect(3 * count)
	for i := range count {
		changes := settings.Layer{"depth": t.Depth, "generations": t.sized(300, 10)}
		if err := t.plan(ctx, fmt.Sprint("run-", i+1), "evolve", "johnson", t.Seed+uint64(i), changes); err != nil {
			return err
		}
	}
	table := report.NewTable("run", "published %", "% won", "score %", "% won on unseen openings")
	var wins, scores, unseen []arena.Estimate
	var best, mean, heldOut []report.Series
	for i := range count {
		name, seed := fmt.Sprint("run-", i+1), t.Seed+uint64(i)
		run, err := t.Run(ctx, name, name)
		if err != nil {
			return err
		}
		start, err := t.johnsonMatch(ctx, name+"-start", run, 0.05, arena.Match{Seed: random.Derive(seed, random.Comparing, 0), Games: games})
		if err != nil {
			return err
		}
		openings := arena.RandomOpenings(t.Env.Game.OpeningPlies()).HeldOut()
		elsewhere, err := t.johnsonMatch(ctx, name+"-unseen", run, 0, arena.Match{Openings: openings, Seed: random.Derive(seed, random.Comparing, 1), Games: games})
		if err != nil {
			return err
		}
		wins, scores = append(wins, start.WinEstimate()), append(scores, start.ScoreEstimate())
		unseen = append(unseen, elsewhere.WinEstimate())
		table.Add(report.Count(i+1), report.Number("%.1f", johnsonChampions[i]), report.Range("%.1f", report.Percent(start.WinEstimate())),
			report.Range("%.1f", report.Percent(start.ScoreEstimate())), report.Range("%.1f", report.Percent(elsewhere.WinEstimate())))
		best = append(best, byStep(run, func(row measure.Row) float64 { return run.Metric("max_win-rate", row) }))
		mean = append(mean, byStep(run, func(row measure.Row) float64 { return run.Metric("mean_win-rate", row) }))
		heldOut = append(heldOut, pages.CurveAgainst(run, "", func(row measure.Row) float64 { return float64(row.Step) }))
	}
	t.figure("champions' mean, % won", "%.1f", johnsonMean, report.Percent(stats.Share(wins)))
	t.figure("champions' mean, score %", "%.1f", johnsonMean, report.Percent(stats.Share(scores)))
	t.figure("champions' mean, % won on unseen openings", "%.1f", unpublished, report.Percent(stats.Share(unseen)))

	t.Page.Heading("The champions")
	t.Page.Say(fmt.Sprintf("Each played wpc %s fresh games from the start position, both at depth %d with 5%% second-best moves. The published figures "+
		"are from 100 games each. Some cannot be whole wins, so the score, in which a draw counts half, is given too. Runs of the same number are not related.",
		report.Count(games), t.Depth))
	t.Page.Table("champions", table)
	t.Page.Heading("Learning")
	t.Page.Chart("curve", report.Chart{X: "generation", Y: "result against wpc", Series: []report.Series{
		pages.MeanCurve("best win rate in training", best), pages.MeanCurve("parents' win rate in training", mean), pages.MeanCurve("score on unseen openings", heldOut),
	}}, "Means over the runs, with 95% intervals. The best of many 20-game samples is mostly luck.")
	return nil
}

func (t *trial) johnsonMatch(ctx context.Context, name string, run *runs.Snapshot, noise float64, m arena.Match) (r measure.Record, err error) {
	options := search.Options{Depth: t.Depth, SecondBest: noise}
	if m.A, err = t.Agent(run.Champion(), name, options); err != nil {
		return r, err
	}
	if m.B, err = t.Agent("wpc", "wpc", options); err != nil {
		return r, err
	}
	return t.Measure(ctx, name, m)
}

// byStep returns a measure at each generation or round that has it.
func byStep(run *runs.Snapshot, value func(measure.Row) float64) (s report.Series) {
	for _, row := range run.Rows {
		s.Add(float64(row.Step), value(row))
	}
	return s
}
