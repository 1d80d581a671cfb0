package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/internal/lab/runs"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func learningFlags(recipe urfave.Flag, own ...string) []urfave.Flag {
	return slices.Concat([]urfave.Flag{
		recipe,
		listFlag("config", "then take settings from a TOML `FILE`"),
		listFlag("opponent", "train against `AGENT`"),
		listFlag("openings", "begin training games at start, after random:N plies, or at the lines of a `FILE`"),
	}, flagsForSettings(append([]string{"seed", "budget", "depth", "inputs", "init"}, own...)...), workFlags())
}

// workFlags are those of every command that keeps a folder.
func workFlags() []urfave.Flag {
	return []urfave.Flag{textFlag("out", "", "keep the work in `DIR`, instead of a new folder below runs"), workersFlag(), jsonFlag()}
}

// learnerCommand returns the command that starts a run, with the learner's own flags for settings.
func (p *program) learnerCommand(learner, usage string, own ...string) *urfave.Command {
	return &urfave.Command{
		Name: learner, Usage: usage, ArgsUsage: "GAME",
		Flags:  learningFlags(textFlag("recipe", recipes.Default, "begin with the settings of `NAME`: "+strings.Join(recipes.Names(learner), ", ")), own...),
		Action: func(c *urfave.Context) error { return p.start(c, learner) },
	}
}

// recipe returns a learner, named as its command is, with the settings of a recipe.
func (p *program) recipe(learner string, game *games.Game, name string) (learn.Method, error) {
	method, err := recipes.Load(learner, game, name)
	if s, ok := method.(*evolve.Settings); ok {
		s.Custom = p.objectives
	}
	return method, err
}

// outDir returns the folder that --out names, or else a new one.
func outDir(c *urfave.Context, prefix string) (string, error) {
	if dir := c.String("out"); dir != "" {
		return dir, nil
	}
	return runs.Fresh(prefix)
}

func (p *program) env(c *urfave.Context, game *games.Game) learn.Env {
	return learn.Env{Game: game, Workers: get[int](c, "workers"), Agents: p.agents, Context: c.Context}
}

func (p *program) start(c *urfave.Context, learner string) error {
	game, err := p.game(c.Args().First())
	if err != nil {
		return err
	}
	sources, err := p.sources(c)
	if err != nil {
		return err
	}
	recipe := func() (learn.Method, error) { return p.recipe(learner, game, c.String("recipe")) }
	method, err := runs.Resolve(recipe, p.env(c, game), sources...)
	if err == nil {
		plain, _ := recipe() // Resolve has loaded it
		err = p.checkEffects(plain, method, game, sources)
	}
	if e, ok := method.(*evolve.Settings); ok && err == nil && runs.FitBudget(e, sources...) {
		fmt.Fprintf(p.stderr, "The population is lowered to %d with %d trials, to fit the budget.\n", e.Population, e.Trials)
	}
	for i := 0; err == nil && i < len(method.Shared().Opponents); i++ {
		err = p.tablesFor(c, game, method.Shared().Opponents[i])
	}
	if err == nil {
		err = runs.Check(learner, method, p.env(c, game))
	}
	if err != nil {
		return refused(misplaced(err, game, learner))
	}
	for _, file := range runs.Files(method, p.agents) {
		if file.Of != "agent" {
			p.warnOfRejections(c.Context, game, file.Path)
		}
		if file.Of == "openings" {
			openings, _ := arena.LoadOpenings(c.Context, game, *file.Text) // they have been found usable
			p.warnOfFinished(openings)
		}
	}
	if err := p.join(c, runs.Engine(method)); err != nil {
		return err
	}
	dir, err := outDir(c, game.Name()+"-"+learner)
	if err != nil {
		return err
	}
	folder, err := runs.Create(dir, runs.Info{Game: game.Name(), Learner: learner, Recipe: c.String("recipe")})
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Begin(method, p.agents); err != nil {
		return err
	}
	return p.finish(c, folder, method, game)
}

// misplaced rewords the error for an unknown setting, if the other learner has it.
func misplaced(err error, game *games.Game, learner string) error {
	if unknown, ok := errors.AsType[*suggest.Error](err); ok && unknown.Kind == "setting" {
		for _, other := range recipes.Learners() {
			method, _ := recipes.Load(other, game, recipes.Default) // only its keys are wanted
			if len(settings.Of(method).Known(settings.Layer{unknown.Name: true})) > 0 {
				return fmt.Errorf("%s is a setting of %s, not of %s", unknown.Name, other, learner)
			}
		}
	}
	return err
}

// finish takes a run to its end, and prints how its champion does.
func (p *program) finish(c *urfave.Context, folder *runs.Folder, method learn.Method, game *games.Game) error {
	env, progress := p.env(c, game), p.newMeter()
	if err := p.join(c, runs.Engine(method)); err != nil {
		return err
	} else if p.cluster != nil {
		env.Venue = p.cluster.Venue(game.WithMaxPlies(method.Shared().MaxPlies))
	}
	folder.Claim.Warn = p.warnOfDeletion
	summary, err := folder.Run(c.Context, method, env, func(s runs.Status) {
		note := grouped(s.Games) + " games"
		switch {
		case s.Planned == 0:
			s.Games = 0
		case s.Games > s.Planned:
			s.Games, note = s.Planned, "choosing and measuring the champion"
		case s.HeldOut != nil:
			note += fmt.Sprintf(", held-out score %.2f", s.HeldOut.Value)
		}
		if s.Stage != "" {
			note = s.Stage + ": " + note
		}
		progress.show(s.Games, s.Planned, note)
	})
	progress.close()
	if refusal, ok := errors.AsType[runs.Refusal](err); ok {
		return refused(refusal)
	} else if err != nil {
		return goOn(err, folder.Dir)
	}
	return p.print(c, runResult{filepath.Join(folder.Dir, runs.ChampionFile), folder.Dir, summary, folder.Info.CPUSeconds, p.name, game.Name(), method.Shared().Budget})
}
