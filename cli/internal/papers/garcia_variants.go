package papers

import (
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/stats"
	"github.com/spar/spar/cli/internal/papers/checkersbot"
	"github.com/spar/spar/cli/internal/papers/teacher"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/rl"
)

// garciaVariant is a way to make the board model. It learns the weak label itself, since the metrics model
// repeats that almost exactly.
type garciaVariant struct {
	step, name string

	wholeGames  bool // the states come from random games, and not from the first plies of the game tree
	otherSide   bool // a state is labelled for the side to move, and not for the side that has just moved
	noPotential bool
	untrained   bool // there is no model: its moves are random
}

var garciaDetails = []garciaVariant{
	{step: "random", name: "random moves, for comparison", untrained: true},
	{step: "recipe", name: "as in the recipe"},
	{step: "side", name: "labelled for the side to move", otherSide: true},
	{step: "potential", name: "without potential in the label", noPotential: true},
	{step: "games", name: "states from whole games", wholeGames: true},
	{step: "games-potential", name: "states from whole games, without potential", wholeGames: true, noPotential: true},
}

// garciaResult has a model's games against random, under the right rules and then under his.
type garciaResult [2]struct{ Unbeaten, Won arena.Estimate }

var garciaTask = task[part, garciaResult]{name: "garcia", do: trainBoardModel}

func trainBoardModel(ctx context.Context, cores int, p part) (result garciaResult, err error) {
	if p.Number < 0 || p.Number >= len(garciaDetails) {
		return result, errBadTask
	}
	chance := &agents.Agent{Name: "random", Player: opponents.Random}
	agent := chance
	if variant := garciaDetails[p.Number]; !variant.untrained {
		if agent, err = variant.train(ctx, cores, p.Repeat); err != nil {
			return result, err
		}
	}
	for i, rules := range []*games.Game{checkers.Game, checkersbot.Game} {
		match := arena.Match{A: agent, B: chance, Seed: random.Derive(p.Repeat.Seed, random.Comparing), Games: p.Repeat.sized(500, 100)}
		played, err := arena.New(rules, cores).Play(ctx, match)
		if err != nil {
			return result, err
		}
		result[i].Unbeaten, result[i].Won = unbeaten(played[0]), played[0].WinRate()
	}
	return result, nil
}

func (v garciaVariant) train(ctx context.Context, cores int, r repeat) (*agents.Agent, error) {
	game := checkers.Game
	s, err := recipes.Among[*teacher.Settings](teacher.Learners(), game, "garcia-board")
	if err != nil {
		return nil, err
	}
	weights := slices.Clone(s.TeacherWeights) // in the order of the game's features
	if v.otherSide {
		weights = []float64{4, 1, 1, 3, 1, 2, 3, 2, 3, 100} // his own, which the recipe turns round
	}
	if v.noPotential {
		weights[slices.Index(s.TeacherFeatures, "potential")] = 0
	}
	rng := random.New(r.Seed, random.Teaching)
	examples := v.states(r.sized(s.TeacherStates, 2000), rng)
	rows := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	for i, example := range examples {
		examples[i].Target = teacher.WeakLabel(example.Features, rows, weights)
	}

	model := &models.Model{Game: game.Name(), Depth: 1, Inputs: models.NewInputs(game, models.Signed, nil)}
	model.MLP, err = models.NewMLP(model.Inputs.BoardInputs(game), s.Hidden, models.Linear, random.Derive(r.Seed, random.Weights))
	var adam models.Adam
	for epoch := 0; err == nil && epoch < r.sized(s.TeacherEpochs, 4); epoch++ {
		rl.Shuffle(examples, rng)
		model, _, err = adam.Fit(ctx, game, model, examples, models.FitOptions{Rate: s.LearningRate, Batch: s.TeacherBatch, Workers: cores})
	}
	if err != nil {
		return nil, err
	}
	return agents.FromModel(game, "the board model", model)
}

// states explores the game tree ply by ply, or plays random games.
func (v garciaVariant) states(count int, rng *random.Stream) []models.Example {
	c := checkers.Game.NewCursor()
	dataset := learn.NewDataset(checkers.Game, models.Inputs{Features: checkers.Game.Features()}, count)
	if !v.wholeGames {
		dataset.Explore(c, count)
	}
	for len(dataset.Examples) < count {
		if len(c.Moves()) == 0 {
			c.Reset()
		}
		c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
		dataset.Add(c.Here().At(0))
	}
	return dataset.Examples
}

func garciaVariants(ctx context.Context, t *trial) error {
	var names []string
	for _, variant := range garciaDetails {
		names = append(names, variant.step)
	}
	seeds := t.sized(10, 2)
	all, err := overVariants(ctx, t, names, seeds, garciaTask)
	if err != nil {
		return err
	}
	table := report.NewTable("board model", "% won or drawn", "% won", "% won or drawn under his rules", "% won under his rules")
	for v, variant := range garciaDetails {
		row := []report.Cell{report.Text(variant.name)}
		for rules, name := range []string{"the right rules", "his rules"} {
			var unbeaten, won []arena.Estimate
			for _, result := range all[v] {
				unbeaten, won = append(unbeaten, result[rules].Unbeaten), append(won, result[rules].Won)
			}
			share := report.Percent(stats.Share(unbeaten))
			row = append(row, report.Range("%.1f", share), report.Range("%.1f", report.Percent(stats.Share(won))))
			if variant.step == "recipe" {
				t.figure("board model under "+name+", % won or drawn", "%.1f", garciaTables[0].average, share)
			}
		}
		table.Add(row...)
	}
	t.Page.Heading("Each detail")
	t.Page.Say(fmt.Sprintf("Against random at one ply, over %d seeds. Under his rules a capture may stop early, kings have only one way back, "+
		"and nothing but the limit of 200 plies draws a game.", seeds))
	t.Page.Table("variants", table)
	return nil
}
