package config

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

// StagePrefix begins the name of a stage: a run of a recipe whose champion another run starts from or plays against. It has the
// same learner and seed, and a folder inside the other's.
const StagePrefix = "recipe:"

// IsStage reports whether an agent is written as the champion of a stage.
func IsStage(spec string) bool { return strings.HasPrefix(spec, StagePrefix) }

func stageName(spec string) string {
	name, _ := names.Split(spec)
	return strings.TrimPrefix(name, StagePrefix)
}

// Stages returns the recipes that the settings name as agents.
func (c *Run) Stages() (found []string) {
	s := c.Settings.Shared()
	for _, spec := range append([]string{s.Init, s.Yardstick}, s.Opponents...) {
		if IsStage(spec) {
			found = append(found, stageName(spec))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Stage returns the config of a stage, with an equal share of the run's budget if it has one.
func (c *Run) Stage(ctx context.Context, recipe string, env learn.Env) (*Run, error) {
	parent := c.located.Shared()
	plain, err := c.Kind.Load(env.Game, recipe)
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", StagePrefix, recipe, err)
	}
	layer := settings.Of(plain.Algorithm).Lengths()
	layer["seed"] = settings.Typed(fmt.Sprint(parent.Seed))
	if parent.Budget > 0 {
		layer["budget"] = max(parent.Budget/(len(c.Stages())+1), 1)
	}
	return Resolve(ctx, c.Kind, recipe, env, Source{Layer: layer})
}

// Prepare finds what would stop a run or one of its stages, without doing their work. It returns the
// run ready for its first step, or nil if that must wait for its stages.
func (c *Run) Prepare(ctx context.Context, env learn.Env) (*learn.Run, error) {
	run, err := c.rehearse(ctx, env)
	if err != nil || len(c.Stages()) > 0 {
		return nil, err
	}
	return run, nil
}

// rehearse prepares a run with a stand-in for the champion of each stage.
func (c *Run) rehearse(ctx context.Context, env learn.Env) (*learn.Run, error) {
	for _, name := range c.Stages() {
		stage, err := c.Stage(ctx, name, env)
		if err != nil {
			return nil, err
		}
		if _, err := stage.rehearse(ctx, env); err != nil {
			return nil, fmt.Errorf("%s%s: %w", StagePrefix, name, err)
		}
		env.Agents = WithAgent(env.Agents, StagePrefix+name, "wpc")
	}
	learner := settings.Clone(c.Settings)
	if IsStage(learner.Shared().Init) {
		learner.Shared().Init = ""
	}
	if err := c.checkSequel(ctx, env); err != nil {
		return nil, fmt.Errorf("then: %w", err)
	}
	env.Locate = c.Locate
	return learn.Prepare(ctx, recipes.FirstStage(learner), env)
}

// Sequel returns the settings of the stage that follows the run's own, or nil if none does. That has taken some
// games and CPU seconds, and left its champion in a file.
func (c *Run) Sequel(ctx context.Context, env learn.Env, games int, seconds float64, champion string) (*Run, error) {
	sequel := recipes.SequelOf(c.located)
	if sequel == nil {
		return nil, nil
	}
	if err := sequel.Check(); err != nil {
		return nil, err
	}
	kind, recipe := sequel.Learner()
	task, own := sequel.Layers(games, seconds, champion)
	next, err := Resolve(ctx, kind, recipe, env, Source{Layer: task}, Source{Layer: own})
	if err != nil {
		return nil, err
	}
	shaped, err := next.With(settings.Layer{"shapes": "any"}) // as it will have, though a rehearsal has none
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(own)) {
		if settings.Of(new(learn.Settings)).Has(key) || key == "shapes" || key == "rounds" || !settings.Of(next.Settings).Has(key) {
			return nil, fmt.Errorf("%s is no setting for the second stage alone", key)
		}
		if err := shaped.Idle(env.Game, key); err != nil {
			return nil, err
		}
	}
	return next, nil
}

// checkSequel finds what would stop the stage that follows, with the systematic shapes standing in.
func (c *Run) checkSequel(ctx context.Context, env learn.Env) error {
	const games = 1000 // any number will do
	next, err := c.Sequel(ctx, env, games, 0, "")
	if err != nil || next == nil {
		return err
	}
	if len(c.Stages()) > 0 {
		return fmt.Errorf("a run with a second stage cannot name %s%s: run that recipe first, and name its folder", StagePrefix, c.Stages()[0])
	}
	if next, err = next.With(settings.Layer{"rounds": 1}); err != nil {
		return err
	}
	_, err = next.rehearse(ctx, env)
	return err
}

// WithAgent returns a catalog in which a name also stands for an agent.
func WithAgent(catalog agents.Catalog, name, spec string) agents.Catalog {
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
