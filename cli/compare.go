//go:build !js

package cli

import (
	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/compare"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/games"
)

const mostSeeds = 100

func (p *program) compareCommand() *urfave.Command {
	return &urfave.Command{
		Name: "compare", ArgsUsage: "GAME",
		Usage: "train several entrants over several seeds, and test which is better",
		Description: "The entrants are evolve and train unless others are named. Where their recipes differ in budget, inputs,\n" +
			"opponents or depth, all get the same. The learning flags apply to every entrant that has the setting.\n" +
			"An entrant's own settings win over both: --entrant flat=evolve,add-node=0. With founders: before its name, it is left untrained.",
		Flags: learningFlags(p.learners,
			listFlag("entrant", "enter a learner, recipe, algorithm, TOML file or fixed agent, as [LABEL=]`NAME`[,KEY=VALUE...]"),
			textFlag("against", "", "test the champions against `AGENT`, instead of wpc"),
			listFlag("vary", "enter each value of a setting, with each of any other: `KEY=A,B,C`"),
			numberFlag("seeds", 5, 2, mostSeeds, "run each entrant with `N` seeds"),
			numberFlag("games", 0, 2, arena.MaxGames, "evaluate each champion in `N` games, instead of up to 2,000"),
			textFlag("recipe", "", "enter the recipe `NAME`"),
		),
		Action: p.withGame(p.compare),
	}
}

func (p *program) compare(c *urfave.Context, game *games.Game) error {
	sources, err := p.sources(c)
	if err != nil {
		return err
	}
	request := compare.Request{
		Entrants: c.StringSlice("entrant"), Shared: sources, Vary: c.StringSlice("vary"),
		Seeds: get[int](c, "seeds"), Games: get[int](c, "games"), Against: c.String("against"),
	}
	p.agents.AllowEngine(request.Against)
	if c.IsSet("recipe") {
		request.Entrants = append([]string{c.String("recipe")}, request.Entrants...)
	}
	setup, err := request.Check(c.Context, p.tools(c, game))
	if err != nil {
		return refused(err)
	}
	for _, warning := range setup.Warnings {
		p.warn(warning)
	}
	if err := p.join(c, setup.Local); err != nil {
		return err
	}
	prepare := func(lab *study.Lab) error { return setup.Prepare(c.Context, lab) }
	return p.beginStudy(c, setup.Plan, p.tools(c, game), game.Name()+"-compare", prepare)
}

// grow gives a claimed comparison the seeds and entrants of the command line, and a budget unless that is 0.
func (p *program) grow(c *urfave.Context, lab *study.Lab, budget int) error {
	growth := compare.Growth{Seeds: get[int](c, "seeds"), Budget: budget, Entrants: c.StringSlice("entrant")}
	setup, err := growth.Check(c.Context, lab)
	if err != nil {
		return refused(err)
	}
	if err := p.join(c, setup.Local); err != nil {
		return err
	}
	setup.Plan.Command += "\n" + p.command
	return setup.Grow(c.Context, lab)
}
