package cli

import (
	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/internal/runs"
	"github.com/spar/spar/internal/settings"
	"github.com/spar/spar/recipes"
)

func (p *program) resumeCommand() *urfave.Command {
	return &urfave.Command{
		Name: "resume", ArgsUsage: "DIR",
		Usage:       "go on with an interrupted run, or extend a finished one",
		Description: "A new length counts from the run's start. No other setting can change.",
		Flags:       append(flagsForSettings("budget", "generations", "rounds"), workersFlag(), jsonFlag()),
		Action:      p.resume,
	}
}

func (p *program) resume(c *urfave.Context) error {
	flags, err := flagLayer(c)
	if err != nil {
		return refused(err)
	}
	folder, err := runs.Open(c.Args().First())
	if err != nil {
		return err
	}
	defer folder.Close()
	game, err := p.game(folder.Info.Game)
	if err != nil {
		return err
	}
	method, err := p.recipe(folder.Info.Learner, game, recipes.Default)
	if err != nil {
		return err
	}
	if err := folder.Load(method, p.agents); err != nil {
		return err
	}
	if err := settings.Of(method).Apply(flags); err != nil {
		return refused(err)
	}
	return p.finish(c, folder, method, game)
}
