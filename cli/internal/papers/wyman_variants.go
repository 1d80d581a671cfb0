package papers

import (
	"context"
	"fmt"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/games"
)

// wymanVariant is a way to fill in what the source leaves open.
type wymanVariant struct {
	step, name string

	anyBoards   bool // the boards are drawn at random, and not picked for being hard
	bestOnly    bool // a player meets only the other side's best, which never plays a second-best move
	twiceAsLong bool // in generations
}

// wymanDetails begins with the recipe.
var wymanDetails = []wymanVariant{
	{step: "recipe", name: "as in the recipe"},
	{step: "best", name: "against the other side's best alone", bestOnly: true},
	{step: "long", name: "twice the generations", twiceAsLong: true},
	{step: "boards", name: "random boards", anyBoards: true},
}

func wymanVariants(ctx context.Context, t *trial) error {
	var names []string
	for _, variant := range wymanDetails {
		names = append(names, variant.step)
	}
	seeds, tests := t.sized(5, 2), wymanTests(t.repeat(0))
	all, err := overVariants(ctx, t, names, seeds, wymanTask)
	if err != nil {
		return err
	}
	table := report.NewTable("variant", "own boards, own White", "own boards, perfect White", "other boards, own White", "other boards, perfect White")
	for v, variant := range wymanDetails {
		own := percent(all[v], wymanDrawnBoards, func(r wymanRun) float64 { return r.Held.OwnBoardsOwnWhite })
		t.figure("Black holds on its own boards, %, "+variant.name, "%.1f", wymanPublished, own)
		table.Add(
			report.Text(variant.name),
			report.Range("%.1f", own),
			report.Range("%.1f", percent(all[v], wymanDrawnBoards, func(r wymanRun) float64 { return r.Held.OwnBoardsPerfectWhite })),
			report.Range("%.1f", percent(all[v], tests, func(r wymanRun) float64 { return r.Held.OtherBoardsOwnWhite })),
			report.Range("%.1f", percent(all[v], tests, func(r wymanRun) float64 { return r.Shares[games.Second][wymanRounds] })),
		)
	}
	t.Page.Heading("Each detail")
	t.Page.Say(fmt.Sprintf("The %% of drawn positions that Black holds after three rounds, over %d seeds. Its own boards and its own White "+
		"are those that it learned from, so only the last column measures strength.", seeds))
	t.Page.Table("variants", table)
	return nil
}
