package papers

import (
	"context"
	"fmt"
	"os/exec"
	"sync"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/papers/tangent"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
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

// neuroSizes returns the games of self-play, and those of each test.
func neuroSizes(r repeat) (practice, tests int) { return r.sized(400, 80), r.sized(100, 10) }

func neurochess(ctx context.Context, t *trial) error {
	practice, tests := neuroSizes(t.repeat(0))
	masters := sync.OnceValues(func() ([]games.Transcript, error) { return t.readMasters(ctx) })
	all, err := overSeeds(ctx, t, t.sized(5, 2), shape{waves: 1, width: 2}, func(ctx context.Context, p *pool, r repeat) (neuroRun, error) {
		given, err := masters()
		if err != nil {
			return neuroRun{}, err
		}
		return neuroSeed(ctx, p, r, given)
	})
	if err != nil {
		return err
	}
	t.figure("untrained, score % against wpc", "%.1f", unpublished, percent(all, tests, func(r neuroRun) float64 { return r.Scores[0][0] }))
	chart := report.Chart{X: "games of self-play", Y: "score % against wpc"}
	for slopes, name := range []string{"without slopes", "with slopes"} {
		curve := report.Series{Name: name}
		for stage := range 1 + neuroStages {
			curve.Points = append(curve.Points, report.Point{X: float64(stage * practice / neuroStages), Estimate: percent(all, tests, func(r neuroRun) float64 { return r.Scores[slopes][stage] })})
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

// neuroSeed trains V without slopes and with them. GNU Chess is played here, since a task may start no program.
func neuroSeed(ctx context.Context, p *pool, r repeat, masters []games.Transcript) (run neuroRun, err error) {
	plain := neuroInput{Repeat: r, Masters: masters}
	withSlopes := neuroInput{Repeat: r, Masters: masters, Slopes: true}
	trained, err := neuroTask.runAllSaving(ctx, p, []neuroInput{plain, withSlopes})
	if err != nil {
		return run, err
	}
	gnu := gnuChess()
	for slopes, out := range trained {
		run.Scores[slopes], run.Masters, run.ModelErr = out.Scores, out.Masters, out.ModelErr
		if gnu == nil {
			continue
		}
		if run.GNU[slopes], err = newTrainer(r.Seed, p.cores).examine(ctx, &out.Value, gnu, r.sized(4, 2)); err != nil {
			return run, err
		}
	}
	return run, nil
}

// neuroInput says how to train V.
type neuroInput struct {
	Repeat  repeat
	Masters []games.Transcript // with none, wpc plays some
	Slopes  bool
}

// neuroOutput is a trained V, with its part of a [neuroRun].
type neuroOutput struct {
	Value    models.Graph
	Scores   [1 + neuroStages]float64
	Masters  int
	ModelErr float64
}

var neuroTask = task[neuroInput, neuroOutput]{name: NeuroChess, do: trainNeuroChess}

func trainNeuroChess(ctx context.Context, cores int, in neuroInput) (out neuroOutput, err error) {
	const round = 20 // games, which are played with the same weights
	s := newTrainer(in.Repeat.Seed, cores)
	if err := s.takeMasters(ctx, in.Masters, in.Repeat.sized(200, 20)); err != nil {
		return out, err
	}
	out.Masters, out.ModelErr = len(s.masters), s.fitModel()
	practice, tests := neuroSizes(in.Repeat)
	v := tangent.NewValue(len(s.game.Features()), 8, random.New(s.seed, random.Weights))
	played := 0
	for stage := range out.Scores {
		for ; played < stage*practice/neuroStages; played += round {
			if err := s.selfPlay(ctx, v, played, round, in.Slopes); err != nil {
				return out, err
			}
		}
		tally, err := s.examine(ctx, v.Graph(), s.wpc(0), tests)
		if err != nil {
			return out, err
		}
		out.Scores[stage] = tally.Score()
	}
	out.Value = *v.Graph()
	return out, nil
}

// gnuChess returns nil where it is not installed.
func gnuChess() *agents.Agent {
	for _, program := range []string{"gnuchess", "/usr/games/gnuchess"} {
		if _, err := exec.LookPath(program); err == nil {
			catalog, spec := agents.Catalog{}, "uci:"+program+" --uci"
			catalog.AllowEngine(spec)
			agent, _ := catalog.Load(chess.Game, spec, search.Options{Depth: 2})
			return agent
		}
	}
	return nil
}
