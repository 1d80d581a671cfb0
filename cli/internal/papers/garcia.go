package papers

import (
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/search"
)

// garciaTables are the paper's: the percentage won or drawn in each of five sets of 100 games.
var garciaTables = []struct {
	a, b    string
	sets    []float64
	average float64
}{
	{"board", "random", []float64{72, 72, 69, 71, 70}, 71},
	{"reinforced", "random", []float64{82, 83, 82, 85, 84}, 83},
	{"pure", "random", []float64{87, 87, 86, 87, 88}, 87},
	{"pure", "reinforced", []float64{50, 52, 51, 56, 50}, 52},
	{"pure-v2", "random", []float64{94, 94, 95, 95, 94}, 94},
	{"pure-v2", "reinforced", nil, 95}, // its rows repeat another table's, against its average and the text
}

// garciaModels holds a run for each of the paper's models.
type garciaModels map[string]*runs.Snapshot

func garcia(ctx context.Context, t *trial) error {
	t.Expect(4 + len(garciaTables))
	models := garciaModels{}
	for _, wave := range [][]string{{"board", "reinforced", "pure"}, {"pure-v2"}} {
		for _, name := range wave {
			changes := settings.Layer{}
			if t.Lab.Quick {
				changes = settings.Layer{"rounds": 5, "teacher-states": 5000, "teacher-epochs": 4}
			}
			if name == "pure-v2" {
				changes["init"], changes["opponents"] = t.RunDir("pure"), t.RunDir("reinforced")
			}
			if err := t.plan(ctx, name, "train", "garcia-"+name, t.Seed, changes); err != nil {
				return err
			}
		}
		for _, name := range wave {
			run, err := t.Run(ctx, name, name)
			if err != nil {
				return err
			}
			models[name] = run
		}
	}
	t.garciaAccuracy(models["board"])
	if err := t.garciaTables(ctx, models); err != nil {
		return err
	}
	t.garciaCurves(models)
	return t.garciaMoves(ctx, models)
}

func (t *trial) garciaAccuracy(board *runs.Snapshot) {
	epochs := board.Rows[:len(board.Rows)-board.Rows[len(board.Rows)-1].Step/2] // the rest teach the board model
	accuracy, majority := report.Series{Name: "metrics model"}, report.Series{Name: "majority baseline"}
	for _, row := range epochs {
		accuracy.Add(float64(row.Step), 100*board.Metric("accuracy", row))
		majority.Add(float64(row.Step), 100*board.Metric("majority", row))
	}
	t.figure("metrics model, % accuracy", "%.1f", 85, exactly(accuracy.Last()))
	t.figure("metrics model, % of the majority label", "%.1f", unpublished, exactly(majority.Last()))
	t.Page.Heading("The metrics model")
	t.Page.Chart("accuracy", report.Chart{X: "epoch", Y: "% accuracy on held-out positions", Series: []report.Series{accuracy, majority}},
		"The weak label is the sign of a sum of the model's own inputs, so it can be learned almost exactly.")
}

func (t *trial) garciaTables(ctx context.Context, models garciaModels) error {
	const sets, games = 5, 100
	t.Page.Heading("The paper's tables")
	t.Page.Say("His win rate counts wins and draws. Games are at one ply from the start position. Between two networks, both play 5% random moves.")
	table := report.NewTable("match", "games", "published %", "% won or drawn", "% won")
	for i, published := range garciaTables {
		name, match := published.a+" against "+published.b, arena.Match{Seed: random.Derive(t.Seed, random.Comparing, uint64(i)), Games: sets * games}
		opponent, options := published.b, search.Options{}
		if models[opponent] != nil {
			opponent, options.Epsilon = models[opponent].Champion(), 0.05
		}
		played, err := study.Step(t.Lab, published.a+"-"+published.b, func() (_ arena.Outcomes, err error) {
			if match.A, err = t.Agent(models[published.a].Champion(), published.a, options); err != nil {
				return nil, err
			}
			if match.B, err = t.Agent(opponent, published.b, options); err != nil {
				return nil, err
			}
			played, err := t.Venue().Play(ctx, match)
			return slices.Concat(played...), err
		})
		if err != nil {
			return err
		}
		t.figure(name+", % won or drawn", "%.1f", published.average, report.Percent(unbeaten(played)))
		t.figure(name+", % won", "%.1f", unpublished, report.Percent(played.WinRate()))
		for set := range min(sets, len(played)/games) {
			tally, his := played[set*games:][:games].Tally(), unpublished
			if published.sets != nil {
				his = published.sets[set]
			}
			table.Add(report.Text(name), report.Text(fmt.Sprint(set*games+1, " to ", (set+1)*games)), report.Number("%.0f", his),
				report.Count(tally.Wins+tally.Draws), report.Count(tally.Wins))
		}
	}
	t.Page.Table("sets", table)
	return nil
}

// unbeaten estimates the share of games that are won or drawn.
func unbeaten(games arena.Outcomes) arena.Estimate {
	games = slices.Clone(games)
	for i := range games {
		games[i].Sign = min(games[i].Sign+1, 1)
	}
	return games.WinRate()
}

func (t *trial) garciaCurves(models garciaModels) {
	t.Page.Heading("Training")
	for _, published := range []struct {
		name string
		end  float64
	}{{"reinforced", 84}, {"pure", 87}, {"pure-v2", 94}} {
		his, wins, total := report.Series{Name: "won or drawn"}, report.Series{Name: "won"}, arena.Tally{}
		for _, row := range models[published.name].Rows {
			if total = total.Add(row.Tally); total.Games > 0 {
				round := float64(len(his.Points) + 1)
				his.Add(round, 100*float64(total.Wins+total.Draws)/float64(total.Games))
				wins.Add(round, 100*float64(total.Wins)/float64(total.Games))
			}
		}
		t.figure(published.name+", % won or drawn in all of training", "%.1f", published.end, exactly(his.Last()))
		t.Page.Chart(published.name, report.Chart{X: "generation", Y: "% of all training games so far", Series: []report.Series{his, wins}},
			"The "+published.name+" model. These games taught it, so they are no measure of its strength.")
	}
}

// garciaMoves shows Q for each move in positions like those of the paper's figures.
func (t *trial) garciaMoves(ctx context.Context, models garciaModels) error {
	table := report.NewTable("position", "move", "board model", "reinforced model")
	c := t.Env.Game.NewCursor()
	for _, position := range []struct{ name, text string }{{"start", c.Text()}, {"B:W18,27,32:B14,15", "B:W18,27,32:B14,15"}} {
		if err := c.Load(position.text); err != nil {
			return err
		}
		first := len(table.Rows)
		for _, m := range c.Moves() {
			table.Add(report.Text(position.name), report.Text(c.MoveText(m)), report.Cell{}, report.Cell{})
		}
		for column, name := range []string{"board", "reinforced"} {
			agent, err := t.Agent(models[name].Champion(), name, search.Options{})
			if err != nil {
				return err
			}
			analyzer, err := agent.NewAnalyzer()
			if err != nil {
				return err
			}
			analysis, err := analyzer.Analyze(ctx, c)
			if err != nil {
				return err
			}
			for _, line := range analysis.Lines {
				table.Rows[first+slices.Index(c.Moves(), line.Move)][2+column] = report.Number("%+.3f", agent.Value(line.Score))
			}
		}
	}
	t.Page.Heading("Values of moves")
	t.Page.Say("The paper's positions did not survive in its text. In the second one here, as in his, 14x23 can be taken back and 15x22 cannot.")
	t.Page.Table("moves", table)
	return nil
}
