package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/recipes"
)

// entrant is one way to learn, or a control. Its settings are its recipe's, then those of each source in turn, and last its own.
type entrant struct {
	name       string
	isLabelled bool
	kind       recipes.Learner
	recipe     string
	sources    []config.Source
	own        settings.Layer
	isSettled  bool // its one source is a run of the comparison

	agent      string // if it is a fixed agent, which has no settings
	foundersOf string // if it is left untrained: the entrant as it was written
}

// newEntrant reads an entrant: [LABEL=][founders:]NAME[,KEY=VALUE...]. Founders may name one of some others.
func newEntrant(ctx context.Context, spec string, others []entrant, tools study.Tools) (e entrant, err error) {
	label, rest, err := cutLabel(spec, tools.Learners)
	if err != nil {
		return e, err
	}
	of, isFounders := strings.CutPrefix(rest, foundersPrefix)
	if i := slices.IndexFunc(others, func(other entrant) bool { return other.name == of }); isFounders && i >= 0 {
		e = others[i]
	} else if e, err = findEntrant(ctx, of, tools); err != nil {
		return e, err
	}
	e.name, e.isLabelled = cmp.Or(label, rest), label != ""
	switch {
	case isFounders && e.agent != "":
		return e, fmt.Errorf("%s is a fixed agent, which has no founders", of)
	case isFounders:
		e.foundersOf = of
	case e.agent != "":
		e.name = cmp.Or(label, names.Label(rest))
	}
	return e, nil
}

// findEntrant reads a fixed agent, or a way to learn with its own settings. That is a learner, or else a recipe, an
// algorithm or a config file with "LEARNER:" before it if need be.
func findEntrant(ctx context.Context, spec string, tools study.Tools) (entrant, error) {
	written, pairs := cutSettings(spec)
	learners, rest := tools.Learners, written
	name, after, _ := strings.Cut(written, ":")
	if kind, err := learners.Find(name); err == nil {
		learners, rest = recipes.Learners{kind}, cmp.Or(after, recipes.Default)
	}
	readings := namedReadings(rest, learners)
	if len(readings) == 0 && isAgent(spec, tools.Env.Agents) {
		return entrant{agent: spec}, nil
	}
	if len(readings) == 0 {
		var err error
		if readings, err = fileReadings(rest, learners); err != nil {
			return entrant{}, err
		}
	}
	own, err := parseSettings(pairs, tools.Learners)
	if err != nil {
		return entrant{}, fmt.Errorf("entrant %s: %w", spec, err)
	}
	var fits []entrant
	var suited []string
	var failures []error
	for _, e := range readings {
		named := e.own
		e.own = settings.Layer{}
		maps.Copy(e.own, named)
		maps.Copy(e.own, own)
		if _, err := e.resolve(ctx, tools); err != nil {
			failures = append(failures, fmt.Errorf("for %s, %w", e.kind.Name, err))
			continue
		}
		// A file's settings may suit a later learner too, which must not make it ambiguous.
		if len(fits) > 0 && isRival(fits[0].kind) && !isRival(e.kind) {
			continue
		}
		fits = append(fits, e)
		suited = append(suited, e.kind.Name+":")
	}
	switch len(fits) {
	case 0:
		return entrant{}, errors.Join(failures...)
	case 1:
		return fits[0], nil
	default:
		return entrant{}, fmt.Errorf("entrant %q suits several learners: put %s before it", spec, strings.Join(suited, " or "))
	}
}

func isRival(kind recipes.Learner) bool { return slices.Contains(recipes.Rivals().Names(), kind.Name) }

// namedReadings returns what a name could mean to each of some learners: a recipe, or where none has that name an algorithm.
func namedReadings(name string, learners recipes.Learners) []entrant {
	var ofRecipes, ofAlgorithms []entrant
	for _, kind := range learners {
		if slices.Contains(kind.Recipes(), name) {
			ofRecipes = append(ofRecipes, entrant{kind: kind, recipe: name})
		}
		if _, err := kind.Algorithm(name); err == nil && kind.NamesAlgorithm() {
			own := settings.Layer{recipes.AlgorithmKey: settings.Typed(name)}
			ofAlgorithms = append(ofAlgorithms, entrant{kind: kind, recipe: recipes.Default, own: own})
		}
	}
	if len(ofRecipes) > 0 {
		return ofRecipes
	}
	return ofAlgorithms
}

// fileReadings returns what a config file or a run folder could mean to each of some learners.
func fileReadings(text string, learners recipes.Learners) (readings []entrant, err error) {
	if !files.Has(text) && !strings.ContainsAny(text, `./\`) {
		known := append(learners.Names(), "wpc", "random", "mcts")
		for _, kind := range learners {
			known = append(known, kind.Recipes()...)
			for _, algorithm := range kind.Algorithms {
				known = append(known, algorithm.Name)
			}
		}
		slices.Sort(known)
		return nil, suggest.Unknown("entrant", text, slices.Compact(known))
	}
	if info, err := os.Stat(text); err == nil && info.IsDir() {
		text = filepath.Join(text, runs.ConfigFile)
	}
	resolved, err := config.ReadSource(text)
	for _, kind := range learners {
		readings = append(readings, entrant{kind: kind, recipe: recipes.Default, sources: []config.Source{resolved}})
	}
	return readings, err
}

func (e entrant) resolve(ctx context.Context, tools study.Tools) (*config.Run, error) {
	return config.Resolve(ctx, e.kind, e.recipe, tools.Env, append(slices.Clip(e.sources), config.Source{Layer: e.own})...)
}

// takes reports whether a setting that is given to all entrants reaches this one. One length replaces any other.
func (e entrant) takes(key string) bool {
	return slices.Contains(e.kind.Keys(), key) && e.own[key] == nil && (!e.isLength(key) || !e.hasOwnLength())
}

func (e entrant) isLength(key string) bool {
	return slices.ContainsFunc(e.kind.Settings(), func(s settings.Setting) bool { return s.Key == key && s.IsLength })
}

func (e entrant) hasOwnLength() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(e.own)), e.isLength)
}

// checkOwn refuses a setting of an entrant's own that has no effect in any of its variants.
func (e entrant) checkOwn(ctx context.Context, variants []entrant, tools study.Tools) error {
	for _, key := range slices.Sorted(maps.Keys(e.own)) {
		if err := idleInEach(ctx, variants, key, tools); err != nil {
			return fmt.Errorf("entrant %s: %w", e.name, err)
		}
	}
	return nil
}

// share gives each entrant those of some settings that its learner has.
func share(all []entrant, source config.Source) error {
	for _, key := range source.Keys() {
		if err := checkKnown(all, key); err != nil {
			return err
		}
	}
	isTaken := func(e entrant) bool { return e.kind.Known(source.Layer)[recipes.AlgorithmKey] != nil }
	if name := source.Layer[recipes.AlgorithmKey]; name != nil && !slices.ContainsFunc(all, isTaken) {
		return fmt.Errorf("no entrant's learner has the algorithm %q", name)
	}
	for i, e := range all {
		own := source
		own.Layer = e.kind.Known(source.Layer)
		all[i].sources = append(slices.Clip(e.sources), own)
	}
	return nil
}

// idleInAll says why a setting that is given to all has no effect, or returns nil if it has one on some entrant.
func idleInAll(ctx context.Context, all []entrant, key string, tools study.Tools) error {
	some := slices.DeleteFunc(slices.Clone(all), func(e entrant) bool { return !e.takes(key) })
	if len(some) == 0 {
		return fmt.Errorf("%s has no effect here: every entrant that has it gives it a value of its own", key)
	}
	return idleInEach(ctx, some, key, tools)
}

func idleInEach(ctx context.Context, some []entrant, key string, tools study.Tools) (reason error) {
	for _, e := range some {
		if reason = e.idle(ctx, key, tools); reason == nil {
			return nil
		}
	}
	return reason
}

func (e entrant) idle(ctx context.Context, key string, tools study.Tools) error {
	resolved, err := e.resolve(ctx, tools)
	if err != nil {
		return err
	}
	return resolved.Idle(tools.Env.Game, key)
}

// checkKnown refuses a setting that no entrant has.
func checkKnown(all []entrant, key string) error {
	var known []string
	for _, e := range all {
		known = append(known, e.kind.Keys()...)
	}
	if !slices.Contains(known, key) {
		return suggest.Unknown("setting", key, known)
	}
	return nil
}
