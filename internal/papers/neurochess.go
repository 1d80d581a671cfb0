package papers

import (
	"context"
	"fmt"
	"os/exec"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/lab/report"
	"github.com/spar/spar/internal/papers/tangent"
	"github.com/spar/spar/search"
)

// neuroStages is how often a run is measured after its start.
const neuroStages = 4

// neuroRun has the results without slopes, and with them.
type neuroRun struct {
	Scores   [2][1 + neuroStages]float64 // against wpc
	GNU      [2]arena.Tally              // of no games if GNU Chess is not installed
	Masters  int                         // the games that M was made from
	ModelErr float64                     // M's squared error on held-out games, over that of predicting no change
}

func neurochess(ctx context.Context, t *trial) error {
	games, tests := t.sized(400, 80), t.sized(100, 10)
	all, err := overSeeds(t, t.sized(5, 2), func(seed uint64) (neuroRun, error) { return t.neuroSeed(ctx, seed, games, tests) })
	if err != nil {
		return err
	}
	t.figure("untrained, score % against wpc", "%.1f", unpublished, percent(all, tests, func(r neuroRun) float64 { return r.Scores[0][0] }))
	chart := report.Chart{X: "games of self-play", Y: "score % against wpc"}
	for slopes, name := range []string{"without slopes", "with slopes"} {
		curve := report.Series{Name: name}
		for stage := range 1 + neuroStages {
			curve.Points = append(curve.Points, report.Point{X: float64(stage * games / neuroStages), Estimate: percent(all, tests, func(r neuroRun) float64 { return r.Scores[slopes][stage] })})
		}
		chart.Series = append(chart.Series, curve)
		t.figure(name+", score % against wpc", "%.1f", unpublished, curve.Points[neuroStages].Estimate)
		t.figure(name+", gain in points", "%+.1f", unpublished, gain(all, tests, func(r neuroRun) (after, before float64) {
			return r.Scores[slopes][neuroStages], r.Scores[slopes][0]
		}))
		var gnu arena.Tally
		for _, r := range all {
			gnu = gnu.Add(r.GNU[slopes])
		}
		if gnu.Games > 0 {
			t.figure(fmt.Sprintf("%s, %% won of %d against GNU Chess", name, gnu.Games), "%.1f", [2]float64{100 * 239.0 / 2400, 100 * 316.0 / 2400}[slopes], exactly(100*float64(gnu.Wins)/float64(gnu.Games)))
		}
	}
	t.figure("slopes less none, in points", "%+.1f", unpublished, gain(all, tests, func(r neuroRun) (after, before float64) {
		return r.Scores[1][neuroStages], r.Scores[0][neuroStages]
	}))
	t.figure("M's error over that of predicting no change", "%.2f", unpublished, mean(all, func(r neuroRun) float64 { return r.ModelErr }))
	source := "games that wpc, which is also the examiner, played against itself"
	if len(t.Records) > 0 {
		source = "games of the given records"
	}
	t.Page.Say(fmt.Sprintf("M and the starts of self-play come from %s %s.", report.Count(all[0].Masters), source))
	t.Page.Say("All search two plies, from fresh random openings. The published figures are against the GNU Chess of 1994, a far weaker program than today's.")
	if all[0].GNU[0].Games == 0 {
		t.Page.Say("GNU Chess is not installed, so it was not played.")
	}
	t.Page.Heading("Learning")
	t.Page.Chart("curve", chart, "Means over the seeds, with 95% intervals.")
	return nil
}

func (t *trial) neuroSeed(ctx context.Context, seed uint64, games, tests int) (run neuroRun, err error) {
	const round = 20
	s, err := t.newSchool(ctx, seed)
	if err != nil {
		return run, err
	}
	run.Masters, run.ModelErr = len(s.masters), s.fitModel()
	wpc, err := t.Agent("wpc", "wpc", search.Options{Depth: 2})
	if err != nil {
		return run, err
	}
	for slopes := range 2 {
		v := tangent.NewValue(len(s.game.Features()), 8, random.New(seed, random.Weights))
		for played := 0; ; played += round {
			if stage := played * neuroStages / games; played%(games/neuroStages) == 0 {
				tally, err := s.examine(ctx, v, wpc, tests)
				if err != nil {
					return run, err
				}
				if run.Scores[slopes][stage] = tally.Score(); stage == neuroStages {
					break
				}
			}
			t.Display(float64(slopes*games+played)/float64(2*games), fmt.Sprint("seed ", seed))
			if err := s.practise(ctx, v, played, round, slopes == 1); err != nil {
				return run, err
			}
		}
		if gnu := t.gnuChess(); gnu != nil {
			if run.GNU[slopes], err = s.examine(ctx, v, gnu, t.sized(4, 2)); err != nil {
				return run, err
			}
		}
	}
	return run, nil
}

// gnuChess returns nil where it is not installed.
func (t *trial) gnuChess() *agents.Agent {
	for _, program := range []string{"gnuchess", "/usr/games/gnuchess"} {
		if _, err := exec.LookPath(program); err == nil {
			catalog, spec := agents.Catalog{}, "uci:"+program+" --uci"
			catalog.AllowEngine(spec)
			agent, _ := catalog.Load(t.Env.Game, spec, search.Options{Depth: 2})
			return agent
		}
	}
	return nil
}
