package cli

import (
	"errors"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/report"
	"github.com/spar/spar/internal/tournament"
)

func (p *program) tournamentCommand() *urfave.Command {
	return &urfave.Command{
		Name: "tournament", ArgsUsage: "GAME AGENT...",
		Usage: "play several agents against each other, and rate them",
		Flags: append(playFlags(),
			numberFlag("games", 200, 1, arena.MaxGames, "play `N` games in each pairing"),
			switchFlag("gauntlet", "pair only the first agent with each of the others"),
			textFlag("out", "", "save a report in `DIR`")),
		Action: p.tournament,
	}
}

func (p *program) tournament(c *urfave.Context) (err error) {
	t, err := p.contest(c)
	if err != nil {
		return err
	}
	field := tournament.Tournament{Agents: t.agents, Gauntlet: c.Bool("gauntlet"), Games: get[int](c, "games"), Openings: t.openings, Seed: t.seed}
	if err := field.Check(); err != nil {
		return wrongCall{err}
	}
	page, dir := pageResult{page: &report.Page{Title: "Tournament of " + t.game.Name(), Command: p.command}}, ""
	if c.IsSet("out") {
		if dir, err = pageDir(c, t.game.Name()+"-tournament"); err != nil {
			return err
		}
	}
	var r tournament.Result
	err = p.play(c, t, len(field.Matches())*field.Games, func(venue arena.Venue) (err error) {
		r, err = field.Play(c.Context, venue)
		return err
	})
	if err != nil {
		return err
	}
	if r.AddTo(page.page, false); dir != "" {
		page, err = savedPage(page.page, dir), page.page.Save(dir, report.SVG, report.PDF)
	}
	return errors.Join(err, p.print(c, struct {
		tournament.Result
		pageResult
	}{r, page}))
}
