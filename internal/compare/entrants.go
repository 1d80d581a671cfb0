package compare

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/evolve"
	"github.com/spar/spar/internal/disk"
	"github.com/spar/spar/internal/runs"
	"github.com/spar/spar/internal/settings"
	"github.com/spar/spar/internal/study"
	"github.com/spar/spar/internal/suggest"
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
		if !disk.Has(rest) && !strings.ContainsAny(rest, `./\`) {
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
	for _, key := range slices.Sorted(maps.Keys(source.Layer)) {
		if _, err := having(all, key); err != nil {
			return err
		}
	}
	for i, e := range all {
		all[i].sources = append(slices.Clip(e.sources), runs.Source{File: source.File, Layer: settings.Of(e.plain).Known(source.Layer)})
	}
	return nil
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

// vary makes an entrant of each value in KEY=A,B,C for each entrant that has the setting.
func vary(all []entrant, text string) (varied []entrant, err error) {
	key, list, _ := strings.Cut(text, "=")
	key, values := strings.TrimSpace(key), splitValues(list)
	if len(values) < 2 {
		return nil, fmt.Errorf("--vary takes KEY=A,B,C with at least two values, not %.60q", text)
	}
	if key == "seed" {
		return nil, errors.New("every entrant is run with several seeds already: see --seeds")
	}
	if all, err = having(all, key); err != nil {
		return nil, err
	}
	for _, e := range all {
		for _, value := range values {
			one := e
			one.sources = append(slices.Clip(e.sources), runs.Source{Layer: settings.Layer{key: settings.Typed(value)}})
			if one.name = key + "=" + value; len(all) > 1 {
				one.name = e.name + " " + one.name
			}
			varied = append(varied, one)
		}
	}
	return varied, nil
}

// splitValues cuts at commas, except within [brackets] and before an agent's ",key=value".
func splitValues(list string) (values []string) {
	for part := range strings.SplitSeq(list, ",") {
		if n := len(values) - 1; n >= 0 && (strings.Count(values[n], "[") > strings.Count(values[n], "]") || strings.Contains(part, "=")) {
			values[n] += "," + part
		} else {
			values = append(values, strings.TrimSpace(part))
		}
	}
	return values
}
