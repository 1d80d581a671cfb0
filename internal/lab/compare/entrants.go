package compare

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/evolve"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/internal/lab/runs"
	"github.com/spar/spar/internal/lab/study"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// entrant is one way to learn. Its settings are its recipe's, then those of each source in turn.
type entrant struct {
	name, learner, recipe string
	sources               []runs.Source
	plain                 learn.Method // with the recipe alone
}

// newEntrant reads a learner, or a recipe or a config file with "LEARNER:" before it if need be.
func newEntrant(spec string, tools study.Tools) (entrant, error) {
	learners, rest := recipes.Learners(), spec
	if learner, after, _ := strings.Cut(spec, ":"); slices.Contains(learners, learner) {
		if learners, rest = []string{learner}, after; rest == "" {
			rest = recipes.Default
		}
	}
	var known []string
	var fits []entrant
	for _, learner := range learners {
		if known = append(known, recipes.Names(learner)...); slices.Contains(recipes.Names(learner), rest) {
			fits = append(fits, entrant{name: spec, learner: learner, recipe: rest})
		}
	}
	if len(fits) == 0 {
		if !files.Has(rest) && !strings.ContainsAny(rest, `./\`) {
			return entrant{}, suggest.Unknown("entrant", rest, append(known, learners...))
		}
		if info, err := os.Stat(rest); err == nil && info.IsDir() { // a run
			rest = filepath.Join(rest, runs.ConfigFile)
		}
		config, err := runs.ReadConfig(rest)
		if err != nil {
			return entrant{}, err
		}
		for _, learner := range learners {
			fits = append(fits, entrant{name: spec, learner: learner, recipe: recipes.Default, sources: []runs.Source{config}})
		}
	}
	var failures []error
	fits = slices.DeleteFunc(fits, func(e entrant) bool {
		_, err := e.resolve(tools)
		failures = append(failures, fmt.Errorf("for %s, %w", e.learner, err))
		return err != nil
	})
	switch len(fits) {
	case 0:
		return entrant{}, errors.Join(failures...)
	case 1:
		plain, err := tools.Recipe(fits[0].learner, fits[0].recipe)
		fits[0].plain = plain
		return fits[0], err
	default:
		return entrant{}, fmt.Errorf("entrant %q suits both learners: put evolve: or train: before it", spec)
	}
}

func (e entrant) resolve(tools study.Tools) (learn.Method, error) {
	method, err := runs.Resolve(func() (learn.Method, error) { return tools.Recipe(e.learner, e.recipe) }, tools.Env, e.sources...)
	if s, ok := method.(*evolve.Settings); ok {
		runs.FitBudget(s, e.sources...)
	}
	return method, err
}

// share gives each entrant those of some settings that its learner has.
func share(all []entrant, source runs.Source) error {
	for _, key := range source.Keys() {
		if _, err := having(all, key); err != nil {
			return err
		}
	}
	for i, e := range all {
		all[i].sources = append(slices.Clip(e.sources), runs.Source{File: source.File, Layer: settings.Of(e.plain).Known(source.Layer)})
	}
	return nil
}

// checkEffects refuses a typed setting that has an effect on no entrant, and returns warnings of those in files.
func checkEffects(all []entrant, shared []runs.Source, tools study.Tools) (warnings []string, err error) {
	for _, source := range shared {
		for _, key := range source.Keys() {
			idle := idleInAll(all, key, tools)
			if idle != nil && source.File == "" {
				return nil, idle
			}
			if idle != nil {
				warnings = append(warnings, fmt.Sprintf("%s: %v", source.File, idle))
			}
		}
	}
	return warnings, nil
}

// idleInAll says why a setting has no effect, or returns nil if it has one on some entrant.
func idleInAll(all []entrant, key string, tools study.Tools) error {
	some, reason := having(all, key)
	for _, e := range some {
		if reason = e.idle(key, tools); reason == nil {
			return nil
		}
	}
	return reason
}

func (e entrant) idle(key string, tools study.Tools) error {
	method, err := e.resolve(tools)
	if err != nil {
		return err
	}
	return runs.Idle(method, tools.Env.Game, key)
}

// having returns the entrants that have a setting, of which there must be some.
func having(all []entrant, key string) (some []entrant, err error) {
	var known []string
	for _, e := range all {
		for _, s := range settings.Of(e.plain).List() {
			if known = append(known, s.Key); s.Key == key {
				some = append(some, e)
			}
		}
	}
	if len(some) == 0 {
		return nil, suggest.Unknown("setting", key, known)
	}
	return some, nil
}
