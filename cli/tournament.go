//go:build !js

package cli

import (
	"errors"
	"fmt"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/tournament"
	"github.com/spar/spar/games"
)

func (p *program) tournamentCommand() *urfave.Command {
	return &urfave.Command{
		Name: "tournament", ArgsUsage: "GAME AGENT...",
		Usage: "play several agents against each other, and rate them",
		Flags: append(playFlags(),
			numberFlag("games", 200, 1, arena.MaxGames, "play `N` games in each pairing"),
			switchFlag("gauntlet", "pair only the first agent with each of the others"),
			textFlag("out", "", "save a report in `DIR`")),
		Action: p.withGame(p.tournament),
	}
}

func (p *program) tournament(c *urfave.Context, game *games.Game) (err error) {
	if c.Bool("force") && c.IsSet("out") && !c.IsSet("record") {
		return wrongCall{errors.New("--force applies only to the file of --record, and never to the folder of --out: leave it out")}
	}
	t, err := p.contest(c, game)
	if err != nil {
		return err
	}
	field := tournament.Tournament{Agents: t.agents, Gauntlet: c.Bool("gauntlet"), Games: get[int](c, "games"), Openings: t.openings, Seed: t.seed}
	if err := field.Check(); err != nil {
		return wrongCall{err}
	}
	if field.Gauntlet && len(field.Agents) == 2 {
		return wrongCall{errors.New("--gauntlet has no effect on only two agents: name a third, or leave it out")}
	}
	page, dir := pageResult{page: &report.Page{Title: "Tournament of " + t.game.Name(), Command: p.command}}, ""
	if c.IsSet("out") {
		if dir, err = pageDir(c, t.game.Name()+"-tournament"); err != nil {
			return err
		}
	}
	var played []arena.Outcomes
	partial, err := p.play(c, t, len(field.Matches())*field.Games, func(venue arena.Venue) (err error) {
		played, err = venue.Play(c.Context, field.Matches()...)
		return err
	})
	if err != nil {
		return err
	}
	if len(played[0]) == 0 {
		return p.printContest(c, noResult{Partial: true}, partial)
	}
	r, err := field.Rate(played)
	if err != nil {
		return err
	}
	if partial {
		page.page.Warn(fmt.Sprintf("This result is partial: play stopped after %s of each pairing's %s games.",
			grouped(r.Pairings[0].Games), grouped(field.Games)))
	}
	page.page.Lead(r.Opening(t.game.Name()))
	r.AddTo(page.page, false)
	if dir != "" {
		page, err = savedPage(page.page, dir), page.page.Save(dir)
	}
	return errors.Join(err, p.printContest(c, tournamentResult{Result: r, pageResult: page, Partial: partial}, partial))
}

type tournamentResult struct {
	tournament.Result
	pageResult
	Partial bool `json:"partial"` // it was interrupted
}
