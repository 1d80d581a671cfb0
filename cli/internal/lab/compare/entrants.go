package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/recipes"
)

// entrant is one way to learn. Its settings are its recipe's, then those of each source in turn.
type entrant struct {
	name       string
	isLabelled bool
	kind       recipes.Learner
	recipe     string
	sources    []config.Source
}

// newEntrant reads an entrant, with any "LABEL=" before it.
func newEntrant(ctx context.Context, spec string, tools study.Tools) (entrant, error) {
	label, rest, isLabelled := strings.Cut(spec, "=")
	_, path, _ := strings.Cut(spec, ":")
	if !isLabelled || files.Has(spec) || strings.Contains(label, ":") && files.Has(path) { // a file may be named rate=0.1.toml
		return findEntrant(ctx, spec, tools)
	}
	if label = strings.TrimSpace(label); label == "" {
		return entrant{}, fmt.Errorf("entrant %q has no label before its =", spec)
	}
	e, err := findEntrant(ctx, strings.TrimSpace(rest), tools)
	e.name, e.isLabelled = label, true
	return e, err
}

// findEntrant reads a learner, or a recipe or a config file with "LEARNER:" before it if need be.
func findEntrant(ctx context.Context, spec string, tools study.Tools) (entrant, error) {
	learners, rest := tools.Learners, spec
	name, after, _ := strings.Cut(spec, ":")
	if kind, err := learners.Find(name); err == nil {
		learners, rest = recipes.Learners{kind}, cmp.Or(after, recipes.Default)
	}
	readings, err := readingsOf(rest, learners)
	if err != nil {
		return entrant{}, err
	}
	var fits []entrant
	var suited []string
	var failures []error
	for _, e := range readings {
		e.name = spec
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

// readingsOf returns what a recipe's name, a config file or a run folder could mean to each of some learners.
func readingsOf(text string, learners recipes.Learners) (readings []entrant, err error) {
	known := learners.Names()
	for _, kind := range learners {
		known = append(known, kind.Recipes()...)
		if slices.Contains(kind.Recipes(), text) {
			readings = append(readings, entrant{kind: kind, recipe: text})
		}
	}
	if len(readings) > 0 {
		return readings, nil
	}
	if !files.Has(text) && !strings.ContainsAny(text, `./\`) {
		return nil, suggest.Unknown("entrant", text, known)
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
	return config.Resolve(ctx, e.kind, e.recipe, tools.Env, e.sources...)
}

// share gives each entrant those of some settings that its learner has.
func share(all []entrant, source config.Source) error {
	for _, key := range source.Keys() {
		if _, err := having(all, key); err != nil {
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

// idleInAll says why a setting has no effect, or returns nil if it has one on some entrant.
func idleInAll(ctx context.Context, all []entrant, key string, tools study.Tools) error {
	some, reason := having(all, key)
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

// having returns the entrants that have a setting, of which there must be some.
func having(all []entrant, key string) (some []entrant, err error) {
	var known []string
	for _, e := range all {
		known = append(known, e.kind.Keys()...)
		if slices.Contains(e.kind.Keys(), key) {
			some = append(some, e)
		}
	}
	if len(some) == 0 {
		return nil, suggest.Unknown("setting", key, known)
	}
	return some, nil
}
