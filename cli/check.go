//go:build !js

package cli

import (
	"fmt"
	"io"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/gametest"
)

func (p *program) checkCommand() *urfave.Command {
	return &urfave.Command{
		Name: "check", ArgsUsage: "GAME",
		Usage:  "check a game's rules against all that Spar assumes, and warn of what will spoil learning",
		Flags:  []urfave.Flag{numberFlag("games", 50, 1, 1_000_000, "check `N` random games"), seedFlag(), jsonFlag()},
		Action: p.withGame(p.check),
	}
}

func (p *program) check(c *urfave.Context, game *games.Game) error {
	report, err := gametest.Check(c.Context, game, get[int](c, "games"), uint64(get[int](c, "seed")))
	if err != nil {
		return err
	}
	return p.print(c, checkResult{report, game})
}

type checkResult struct {
	gametest.Report
	game *games.Game
}

func (r checkResult) describe(w io.Writer) {
	promises := "every promise"
	if len(r.Notes) > len(r.Warnings) {
		promises += " that could be checked"
	}
	fmt.Fprintf(w, "%s keeps %s in %s positions of %d random games.\n", r.game.Name(), promises, grouped(r.Positions), r.Games)
	fmt.Fprintf(w, "%s won %d, %s won %d, and %d were drawn.\n", r.game.SideName(games.First), r.Wins[0], r.game.SideName(games.Second), r.Wins[1], r.Draws)
	for _, note := range r.Notes[:len(r.Notes)-len(r.Warnings)] {
		fmt.Fprintln(w, "Note:", note)
	}
	for _, warning := range r.Warnings {
		fmt.Fprintln(w, "Warning:", warning)
	}
}
