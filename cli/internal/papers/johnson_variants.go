package papers

import (
	"context"
	"fmt"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/stats"
	"github.com/spar/spar/cli/internal/papers/mmneat"
	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/games/othello"
)

// johnsonGenerations is where he saw progress stop. It is a third of his runs.
const johnsonGenerations = 100

// johnsonDetails are the variants. The last is his program.
var johnsonDetails = []struct {
	step, name string
	mmneat.Details
}{
	{"spar", "none: Spar's choices", mmneat.Details{Depth: 2}},
	{"breeding", "his breeding", mmneat.Details{Breeding: true, Depth: 2}},
	{"luck", "games of its own for each genome", mmneat.Details{OwnLuck: true, Depth: 2}},
	{"search", "his search", mmneat.Details{Search: true, Depth: 2}},
	{"tanh", "his search and his tanh", mmneat.Details{Search: true, Tanh: true, Depth: 2}},
	{"all", "all of those", mmneat.Details{Breeding: true, OwnLuck: true, Search: true, Tanh: true, Depth: 2}},
	{"deep", "all, at his depth", mmneat.Details{Breeding: true, OwnLuck: true, Search: true, Tanh: true, Depth: 3}},
}

// johnsonTests are the ways to pick a champion and to test it, in the order of a [johnsonResult].
var johnsonTests = [...]string{
	"Spar's champion", "his champion", "Spar's champion, with no second-best moves", "his champion, with no second-best moves",
}

// johnsonResult has the share of games won in each test.
type johnsonResult [len(johnsonTests)]arena.Estimate

var johnsonTask = task[part, johnsonResult]{name: "johnson", do: evolveJohnson}

func evolveJohnson(ctx context.Context, cores int, p part) (result johnsonResult, err error) {
	if p.Number < 0 || p.Number >= len(johnsonDetails) {
		return result, errBadTask
	}
	variant := johnsonDetails[p.Number]
	run := mmneat.Run{Details: variant.Details, Seed: p.Repeat.Seed, Arena: arena.New(othello.Game, cores)}
	champions, err := run.Evolve(ctx, p.Repeat.sized(johnsonGenerations, 2))
	if err != nil {
		return result, err
	}
	test := 0
	for _, secondBest := range []float64{0.05, 0} {
		for _, champion := range []*genome.Genome{champions.PlayOff, champions.LastBest} {
			played, err := run.Test(ctx, champion, secondBest, p.Repeat.sized(2000, 100))
			if err != nil {
				return result, err
			}
			result[test] = stats.Counted(float64(played.Tally().Wins)/float64(len(played)), len(played))
			test++
		}
	}
	return result, nil
}

func johnsonVariants(ctx context.Context, t *trial) error {
	var names []string
	for _, variant := range johnsonDetails {
		names = append(names, variant.step)
	}
	seeds := t.sized(len(johnsonChampions), 2)
	all, err := overVariants(ctx, t, names, seeds, johnsonTask)
	if err != nil {
		return err
	}
	table := report.NewTable(append([]string{"details of MM-NEAT"}, johnsonTests[:]...)...)
	for v, variant := range johnsonDetails {
		row := []report.Cell{report.Text(variant.name)}
		for test, name := range johnsonTests {
			var shares []arena.Estimate
			for _, result := range all[v] {
				shares = append(shares, result[test])
			}
			won := report.Percent(stats.Share(shares))
			row = append(row, report.Range("%.1f", won))
			if v == len(johnsonDetails)-1 {
				t.figure("all of MM-NEAT's details, % won by "+name, "%.1f", johnsonMean, won)
			}
		}
		table.Add(row...)
	}
	t.Page.Heading("Each detail")
	t.Page.Say(fmt.Sprintf("The %% of games won against wpc from the start position, over %d seeds. Each variant is tested with the search that it learned with. "+
		"The last searches 3 plies, and the others 2. Runs stop at generation %d, after which he saw no progress.", seeds, johnsonGenerations))
	t.Page.Table("variants", table)
	t.Page.Say("His champion is the genome that won most in the last generation, and Spar's wins a play-off. " +
		"MM-NEAT's script for testing a champion turns the second-best moves off. The poster does not say whether it was run that way.")
	return nil
}
