//go:build !js

package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/pages"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// learningFlags returns a command's own flags, and those for the settings of some learners.
func learningFlags(learners recipes.Learners, own ...urfave.Flag) []urfave.Flag {
	flags := slices.Concat(own, []urfave.Flag{listFlag("config", "then take settings from a TOML `FILE`")}, workFlags(), clusterFlags())
	return withSettingFlags(flags, learners, func(settings.Setting) bool { return true })
}

// workFlags are those of every command that keeps a folder.
func workFlags() []urfave.Flag {
	return []urfave.Flag{textFlag("out", "", "keep the work in `DIR`, instead of a new folder below runs"), workersFlag(), jsonFlag()}
}

// learnerCommands returns, for each learner, the command that starts a run.
func (p *program) learnerCommands() (commands []*urfave.Command) {
	for _, learner := range p.learners {
		recipe := textFlag("recipe", recipes.Default, "begin with the settings of `NAME`: "+strings.Join(learner.Recipes(), ", "))
		commands = append(commands, &urfave.Command{
			Name: learner.Name, Usage: learner.Summary, ArgsUsage: "GAME", Description: p.describeLearner(learner),
			Flags:  learningFlags(recipes.Learners{learner}, recipe),
			Action: p.withGame(func(c *urfave.Context, game *games.Game) error { return p.start(c, learner, game) }),
		})
	}
	return commands
}

// outDir returns the folder that --out names, or else a new one.
func outDir(c *urfave.Context, prefix string) (string, error) {
	if dir := c.String("out"); dir != "" {
		return dir, nil
	}
	return runs.Fresh(prefix)
}

func (p *program) env(c *urfave.Context, game *games.Game) learn.Env {
	return learn.Env{
		Game: game, Workers: get[int](c, "workers"), Agents: p.agents,
		Objectives: p.objectives, PopulationObjectives: p.populationObjectives,
	}
}

func (p *program) start(c *urfave.Context, learner recipes.Learner, game *games.Game) error {
	resolved, err := p.resolve(c, learner, game)
	if err != nil {
		return refused(p.misplaced(err, learner))
	}
	env := p.env(c, game)
	env.Warn = p.warn
	prepared, err := resolved.Prepare(c.Context, env)
	if err != nil {
		return refused(err)
	}
	if resolved.Note != "" {
		p.say(resolved.Note)
	}
	for _, file := range resolved.Files(p.agents) {
		if file.Of == "openings" {
			p.warnOfRejections(c.Context, game, file.Path)
		}
	}
	if err := p.join(c, resolved.Local()); err != nil {
		return err
	}
	dir, err := outDir(c, game.Name()+"-"+learner.Name)
	if err != nil {
		return err
	}
	folder, err := runs.Create(dir, resolved, env)
	if err != nil {
		return err
	}
	defer folder.Close()
	folder.Prepared = prepared
	return p.finish(c, folder, game)
}

// resolve returns the settings of a new run, and says what its user should know of them.
func (p *program) resolve(c *urfave.Context, learner recipes.Learner, game *games.Game) (*config.Run, error) {
	sources, err := p.sources(c)
	if err != nil {
		return nil, err
	}
	resolved, err := config.Resolve(c.Context, learner, c.String("recipe"), p.env(c, game), sources...)
	if err != nil {
		return nil, err
	}
	warnings, err := config.CheckEffects(sources, func(key string) error { return resolved.Idle(game, key) })
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		p.warn(warning)
	}
	for _, name := range settings.Of(resolved.Settings).Names() {
		p.warnOfRepeatedOptions(resolved.Locate(*name.Text))
		if err := p.tablesFor(c, game, *name.Text); err != nil {
			return nil, err
		}
	}
	return resolved, nil
}

// misplaced rewords the error for an unknown setting, if another learner has it.
func (p *program) misplaced(err error, learner recipes.Learner) error {
	if unknown, ok := errors.AsType[*suggest.Error](err); ok && unknown.Kind == "setting" {
		var others []string
		for _, other := range slices.Backward(p.learners) {
			if slices.Contains(other.Keys(), unknown.Name) {
				others = append(others, other.Name)
			}
		}
		if len(others) > 0 {
			return fmt.Errorf("%s is a setting of %s, not of %s", unknown.Name, strings.Join(others, " and "), learner.Name)
		}
	}
	return err
}

// finish takes a run to its end, and prints how its champion does.
func (p *program) finish(c *urfave.Context, folder *runs.Folder, game *games.Game) error {
	env, progress, shared := p.env(c, game), &runMeter{learning: p.newMeter()}, folder.Config.Settings.Shared()
	if err := p.join(c, folder.Config.Local()); err != nil {
		return err
	} else if p.cluster != nil {
		env.Venue = p.cluster.Venue(game.WithMaxPlies(shared.MaxPlies), env.Workers)
	}
	if 1 < env.Workers && env.Workers < runtime.GOMAXPROCS(0) { // or playing beside fitting would take twice as many cores
		runtime.GOMAXPROCS(env.Workers)
	}
	folder.Report, env.Warn = pages.Save, p.warn
	summary, err := folder.Run(c.Context, env, progress.show)
	progress.close()
	if refusal, ok := errors.AsType[runs.Refusal](err); ok {
		return refused(refusal)
	} else if err != nil {
		return goOn(err, folder.Dir)
	}
	return p.print(c, runResult{
		Champion:         filepath.Join(folder.Dir, runs.ChampionFile),
		Run:              folder.Dir,
		Summary:          summary,
		CPUSeconds:       folder.Info.CPUSeconds,
		MeasuringSeconds: folder.Info.MeasuringSeconds,
		program:          p.name,
		game:             game.Name(),
		notes:            pages.Notes(summary, folder.Info),
		budget:           shared.Budget,
		isByGames:        isByGames(folder.Config.Settings),
	})
}
