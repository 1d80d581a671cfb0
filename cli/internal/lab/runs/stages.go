package runs

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/search"
)

// A stage is a run of a recipe whose champion another run starts from or plays against. It has the
// same learner and seed, and a folder inside the other's.
const stagePrefix = "recipe:"

// IsStage reports whether an agent is written as the champion of a stage.
func IsStage(spec string) bool { return strings.HasPrefix(spec, stagePrefix) }

func stageName(spec string) string {
	name, _ := names.Split(spec)
	return strings.TrimPrefix(name, stagePrefix)
}

// stages returns the recipes that the settings name as agents.
func stages(s *learn.Settings) (found []string) {
	for _, spec := range append([]string{s.Init, s.Yardstick}, s.Opponents...) {
		if IsStage(spec) {
			found = append(found, stageName(spec))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// stage returns the config of a stage, with an equal share of the run's budget if it has one.
func (c *Config) stage(ctx context.Context, recipe string, env learn.Env) (*Config, error) {
	parent := c.located.Shared()
	plain, err := c.Kind.Load(env.Game, recipe)
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", stagePrefix, recipe, err)
	}
	layer := settings.Of(plain).Lengths()
	layer["seed"] = settings.Typed(fmt.Sprint(parent.Seed))
	if parent.Budget > 0 {
		layer["budget"] = max(parent.Budget/(len(stages(parent))+1), 1)
	}
	return Resolve(ctx, c.Kind, recipe, env, Source{Layer: layer})
}

// Prepare finds what would stop a run or one of its stages, without doing their work. It returns the
// run ready for its first step, or nil if that must wait for its stages.
func (c *Config) Prepare(ctx context.Context, env learn.Env) (*learn.Run, error) {
	run, err := c.rehearse(ctx, env)
	if err != nil || len(stages(c.Settings.Shared())) > 0 {
		return nil, err
	}
	return run, nil
}

// rehearse prepares a run with a stand-in for the champion of each stage.
func (c *Config) rehearse(ctx context.Context, env learn.Env) (*learn.Run, error) {
	for _, name := range stages(c.Settings.Shared()) {
		stage, err := c.stage(ctx, name, env)
		if err != nil {
			return nil, err
		}
		if _, err := stage.rehearse(ctx, env); err != nil {
			return nil, fmt.Errorf("%s%s: %w", stagePrefix, name, err)
		}
		env.Agents = withAgent(env.Agents, stagePrefix+name, "wpc")
	}
	learner := settings.Clone(c.Settings)
	if IsStage(learner.Shared().Init) {
		learner.Shared().Init = ""
	}
	env.Locate = c.Locate
	return learn.Prepare(ctx, learner, env)
}

// withAgent returns a catalog in which a name also stands for an agent.
func withAgent(catalog agents.Catalog, name, spec string) agents.Catalog {
	larger := agents.Catalog{name: func(game *games.Game) (agents.Agent, error) {
		agent, err := catalog.Load(game, spec, search.Options{})
		if err != nil {
			return agents.Agent{}, err
		}
		return *agent, nil
	}}
	maps.Copy(larger, catalog)
	return larger
}

// runStages takes each stage to its end, and names its champion. It returns the games that they played.
func (r *runner) runStages(ctx context.Context) (played int, err error) {
	for _, name := range stages(r.shared()) {
		dir := r.path(stagesFolder + "/" + name)
		summary, err := r.runStage(ctx, name, dir)
		if err != nil {
			return 0, fmt.Errorf("%s%s: %w", stagePrefix, name, err)
		}
		played += summary.GamesPlayed
		r.env.Agents = withAgent(r.env.Agents, stagePrefix+name, filepath.Join(dir, ChampionFile))
	}
	return played, nil
}

func (r *runner) runStage(ctx context.Context, name, dir string) (*measure.Summary, error) {
	config, err := r.Config.stage(ctx, name, r.env)
	if err != nil {
		return nil, err
	}
	if err := r.claim.Check(); err != nil {
		return nil, err
	}
	folder, err := Ensure(dir, config, r.env)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	folder.Report = r.Report
	return folder.Run(ctx, r.env, func(s Status) {
		s.Stage = name
		r.watch(s)
	})
}
