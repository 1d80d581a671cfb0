package runs

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

// A stage is a run of a recipe whose champion another run starts from or plays against. It has the
// same learner and seed, and a folder inside the other's.
const stagePrefix = "recipe:"

// IsStage reports whether an agent is written as the champion of a stage.
func IsStage(spec string) bool { return strings.HasPrefix(spec, stagePrefix) }

// stages returns the recipes that the settings name as agents.
func stages(s *learn.Settings) (found []string) {
	for _, spec := range append([]string{s.Init, s.Yardstick}, s.Opponents...) {
		if name, _ := names.Split(spec); IsStage(name) {
			found = append(found, strings.TrimPrefix(name, stagePrefix))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// newStage returns the settings of a stage, with an equal share of the run's budget if it has one.
func newStage(learner, name string, game *games.Game, parent *learn.Settings) (learn.Method, error) {
	method, err := recipes.Load(learner, game, name)
	if err != nil {
		return nil, err
	}
	s := method.Shared()
	if s.Seed = parent.Seed; parent.Budget > 0 {
		s.Budget = max(parent.Budget/(len(stages(parent))+1), 1)
	}
	return method, nil
}

// Check finds what would stop a run or one of its stages, without doing their work.
func Check(learner string, method learn.Method, env learn.Env) error {
	s := method.Shared()
	defer func(named learn.Settings) { *s = named }(*s)
	for _, name := range stages(s) {
		stage, err := newStage(learner, name, env.Game, s)
		if err == nil {
			err = Check(learner, stage, env)
		}
		if err != nil {
			return fmt.Errorf("%s%s: %w", stagePrefix, name, err)
		}
		env.Agents = withAgent(env.Agents, stagePrefix+name, "wpc") // a stand-in
	}
	if IsStage(s.Init) {
		s.Init = ""
	}
	return method.Check(env)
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
	for _, name := range stages(r.method.Shared()) {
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

func (r *runner) runStage(ctx context.Context, name, dir string) (*Summary, error) {
	method, err := newStage(r.Info.Learner, name, r.env.Game, r.method.Shared())
	if err != nil {
		return nil, err
	}
	folder, err := Ensure(dir, Info{Game: r.Info.Game, Learner: r.Info.Learner, Recipe: name}, method, r.env.Agents)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	folder.Claim.Outer = r.Claim
	return folder.Run(ctx, method, r.env, func(s Status) {
		s.Stage = name
		r.watch(s)
	})
}

// Ensure claims a folder for a run that may have begun already. If it has, the method takes on the
// settings that it began with.
func Ensure(dir string, info Info, method learn.Method, catalog agents.Catalog) (f *Folder, err error) {
	fill := (*Folder).Load
	if (&Folder{Dir: dir}).has(infoFile) {
		f, err = Open(dir)
	} else {
		f, err = Create(dir, info)
		fill = (*Folder).Begin
	}
	if err != nil {
		return nil, err
	}
	if err := fill(f, method, catalog); err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}
