package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/evolve"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/runs"
	"github.com/spar/spar/internal/settings"
	"github.com/spar/spar/internal/suggest"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// settingFlags are the flags that are short for --set NAME=VALUE.
var settingFlags = map[string]string{
	"seed":        "the `N` from which every random choice derives",
	"budget":      "play at most `N` games, the play-off included",
	"depth":       "search `N` plies, in training and as the champion",
	"inputs":      "what the model sees: `board`, features or both",
	"openings":    "where training games begin: start, random:N or a `FILE`",
	"init":        "start from an earlier `AGENT`",
	"generations": "evolve for `N` generations",
	"population":  "keep `N` genomes",
	"trials":      "play `N` games with each genome in each generation",
}

func flagsForSettings(names ...string) []urfave.Flag {
	flags := []urfave.Flag{listFlag("set", "change any setting that a run's config.toml lists: `KEY=VALUE`")}
	for _, name := range names {
		flags = append(flags, textFlag(name, "", settingFlags[name]))
	}
	return flags
}

// learnerCommand returns the command that starts a run, with the learner's own flags for settings.
func (p *program) learnerCommand(learner, usage string, own ...string) *urfave.Command {
	return &urfave.Command{
		Name: learner, Usage: usage, ArgsUsage: "GAME",
		Flags: slices.Concat([]urfave.Flag{
			textFlag("recipe", recipes.Default, "begin with the settings of `NAME`: "+strings.Join(recipes.Names(learner), ", ")),
			textFlag("config", "", "then take settings from a TOML `FILE`"),
			listFlag("opponent", "train against `AGENT`"),
		}, flagsForSettings(append([]string{"seed", "budget", "depth", "inputs", "openings", "init"}, own...)...), []urfave.Flag{
			textFlag("out", "", "keep the run in `DIR`, instead of a new folder below runs"), workersFlag(), jsonFlag(),
		}),
		Action: func(c *urfave.Context) error { return p.start(c, learner) },
	}
}

// recipe returns a learner, named as its command is, with the settings of a recipe.
func (p *program) recipe(learner string, game *games.Game, name string) (learn.Method, error) {
	switch learner {
	case "evolve":
		s, err := recipes.Evolve(game, name)
		s.Custom = p.objectives
		return s, err
	default:
		return nil, suggest.Unknown("learner", learner, []string{"evolve"})
	}
}

// flagLayer returns the settings that the command line gives.
func flagLayer(c *urfave.Context) (settings.Layer, error) {
	layer := settings.Layer{}
	for _, pair := range c.StringSlice("set") {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("--set takes KEY=VALUE, not %.60q", pair)
		}
		layer[strings.TrimSpace(key)] = settings.Typed(strings.TrimSpace(value))
	}
	for name := range settingFlags {
		if c.IsSet(name) {
			layer[name] = settings.Typed(c.String(name))
		}
	}
	if c.IsSet("openings") {
		layer["openings"] = []string{c.String("openings")}
	}
	if c.IsSet("opponent") {
		layer["opponents"] = c.StringSlice("opponent")
	}
	return layer, nil
}

// resolve lays a config file, if there is one, and then the flags over a recipe.
func (p *program) resolve(learner string, game *games.Game, recipe, config string, flags settings.Layer) (learn.Method, error) {
	method, err := p.recipe(learner, game, recipe)
	if err != nil {
		return nil, err
	}
	s, bare := method.Shared(), *method.Shared()
	overlay := func() error {
		if config != "" {
			if err := runs.ApplyConfig(method, config, p.agents); err != nil {
				return err
			}
		}
		return settings.Of(method).Apply(flags)
	}
	if err := overlay(); err != nil {
		return nil, err
	}
	if e, ok := method.(*evolve.Settings); ok && config == "" && flags["population"] == nil {
		e.FitBudget()
	}
	if s.Init == "" {
		return method, nil
	}
	// What the initial model sees wins over the recipe, but not over the user.
	model, err := s.LoadInit(game, p.agents)
	if err != nil {
		return nil, err
	}
	*s = bare
	s.Adopt(model.Inputs)
	return method, overlay()
}

func (p *program) env(c *urfave.Context, game *games.Game) learn.Env {
	return learn.Env{Game: game, Workers: get[int](c, "workers"), Agents: p.agents}
}

func (p *program) start(c *urfave.Context, learner string) error {
	game, err := p.game(c.Args().First())
	if err != nil {
		return err
	}
	flags, err := flagLayer(c)
	if err != nil {
		return refused(err)
	}
	method, err := p.resolve(learner, game, c.String("recipe"), c.String("config"), flags)
	if err == nil {
		err = method.Check(p.env(c, game))
	}
	if err != nil {
		return refused(err)
	}
	dir := c.String("out")
	if dir == "" {
		if dir, err = runs.Fresh(game.Name() + "-" + learner); err != nil {
			return err
		}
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

// finish takes a run to its end, and prints how its champion does.
func (p *program) finish(c *urfave.Context, folder *runs.Folder, method learn.Method, game *games.Game) error {
	progress := p.newMeter()
	summary, err := folder.Run(c.Context, method, p.env(c, game), func(s runs.Status) {
		note := grouped(s.Games) + " games"
		switch {
		case s.Planned == 0:
			s.Games = 0
		case s.Games > s.Planned:
			s.Games, note = s.Planned, "choosing and measuring the champion"
		case s.HeldOut != nil:
			note += fmt.Sprintf(", held-out score %.2f", s.HeldOut.Value)
		}
		progress.show(s.Games, s.Planned, note)
	})
	progress.close()
	if refusal, ok := errors.AsType[runs.Refusal](err); ok {
		return refused(refusal)
	} else if err != nil {
		return resumable{err, folder.Dir}
	}
	return p.print(c, runResult{filepath.Join(folder.Dir, runs.ChampionFile), folder.Dir, summary, folder.Info.CPUSeconds, p.name, game.Name()})
}

type runResult struct {
	Champion string `json:"champion"`
	Run      string `json:"run"`
	*runs.Summary
	CPUSeconds    float64 `json:"cpu_seconds"`
	program, game string
}

func (r runResult) describe(w io.Writer) {
	fmt.Fprintf(w, "The run played %s games in %.0f s of CPU time. Its champion, in fresh games, with 95%% intervals:\n\n",
		grouped(r.GamesPlayed), r.CPUSeconds)
	fmt.Fprintln(w, "opponent\tdepth\topenings\twins\tdraws\tlosses\twin rate\tscore")
	for _, f := range r.HeldOut {
		openings := f.Openings
		if f.SecondBest > 0 {
			openings += fmt.Sprintf(", %g%% second-best", 100*f.SecondBest)
		}
		fmt.Fprintf(w, "%s\t%d\t%s\t%d\t%d\t%d\t%s\t%s\n", f.Opponent, f.Depth, openings, f.Wins, f.Draws, f.Losses,
			percentage(f.WinRate, f.WinRateLow, f.WinRateHigh), fraction(f.Score, f.ScoreLow, f.ScoreHigh))
	}
	run := shellWord(r.Run)
	fmt.Fprintf(w, "\nThe champion is %s. To try next:\n", r.Champion)
	fmt.Fprintf(w, "  %s match %s %s wpc,depth=4\n", r.program, r.game, run)
	fmt.Fprintf(w, "  %s analyze %s %s\n", r.program, r.game, run)
	fmt.Fprintf(w, "  %s resume %s --budget %d\n", r.program, run, 2*r.GamesPlayed)
}
