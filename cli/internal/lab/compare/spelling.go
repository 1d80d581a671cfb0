package compare

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/recipes"
)

// foundersPrefix, before an entrant, enters its untrained models in its place.
const foundersPrefix = "founders:"

// endsInKey matches the NAME,KEY that stands before the first = of an entrant with no label.
var endsInKey = regexp.MustCompile(`,[a-z-]+$`)

// cutLabel takes any "LABEL=" from the start of an entrant.
func cutLabel(spec string, learners recipes.Learners) (label, rest string, err error) {
	label, rest, hasSign := strings.Cut(spec, "=")
	_, key, _ := strings.Cut(label, ",")
	hasKey := func(kind recipes.Learner) bool { return slices.Contains(kind.Keys(), strings.TrimSpace(key)) }
	isKey := endsInKey.MatchString(label) || slices.ContainsFunc(learners, hasKey)
	isInPath := strings.Contains(leadingPath(strings.TrimPrefix(spec, foundersPrefix)), "=") // a file may be named rate=0.1.toml
	if !hasSign || isKey || isInPath || engines.Is(spec) {
		return "", spec, nil
	}
	if strings.TrimSpace(label) == "" {
		return "", "", fmt.Errorf("entrant %q has no label before its =", spec)
	}
	return strings.TrimSpace(label), strings.TrimSpace(rest), nil
}

// leadingPath returns the longest start of an entrant that names a file, with any "LEARNER:" before it, or "".
func leadingPath(spec string) string {
	for end := len(spec); end > 0; end = strings.LastIndex(spec[:end], ",") {
		learner, path, _ := strings.Cut(spec[:end], ":")
		if files.Has(spec[:end]) || !strings.Contains(learner, "=") && path != "" && files.Has(path) {
			return spec[:end]
		}
	}
	return ""
}

// cutSettings parts an entrant's NAME from the KEY=VALUE,... after it.
func cutSettings(spec string) (name, pairs string) {
	if path := leadingPath(spec); path != "" {
		return path, strings.TrimPrefix(spec[len(path):], ",")
	}
	name, pairs, _ = strings.Cut(spec, ",")
	return strings.TrimSpace(name), pairs
}

// splitList cuts at the commas outside [brackets], except before a part that continues the one before it.
func splitList(list string, continues func(part string) bool) (items []string) {
	for part := range strings.SplitSeq(list, ",") {
		last := len(items) - 1
		if last >= 0 && (strings.Count(items[last], "[") > strings.Count(items[last], "]") || continues(part)) {
			items[last] += "," + part
		} else {
			items = append(items, strings.TrimSpace(part))
		}
	}
	return items
}

func isPair(text string) bool { return strings.Contains(text, "=") }

// agentKeys are the settings that name agents.
var agentKeys = []string{"opponents", "yardstick", "init"}

// parseSettings reads an entrant's KEY=VALUE,... An agent's options must be in brackets with it, since some,
// such as depth, are settings too.
func parseSettings(pairs string, learners recipes.Learners) (settings.Layer, error) {
	layer := settings.Layer{}
	if pairs == "" {
		return layer, nil
	}
	var keys, lists []string
	for _, kind := range learners {
		for _, s := range kind.Settings() {
			keys = append(keys, s.Key)
			if s.IsList {
				lists = append(lists, s.Key)
			}
		}
	}
	previous := ""
	for _, pair := range splitList(pairs, func(part string) bool { return !isPair(part) }) {
		key, value, _ := strings.Cut(pair, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch {
		case !isPair(pair):
			return nil, fmt.Errorf("its settings are written as KEY=VALUE, not %.60q", pair)
		case !slices.Contains(keys, key) && slices.Contains(agentKeys, previous):
			return nil, fmt.Errorf("%w (an agent with options goes in brackets, as in %s=[mcts,nodes=100])", suggest.Unknown("setting", key, keys), previous)
		case !slices.Contains(keys, key):
			return nil, suggest.Unknown("setting", key, keys)
		case key == "seed":
			return nil, errors.New("all entrants have the same seeds: see --seed and --seeds")
		case layer[key] != nil:
			return nil, fmt.Errorf("it gives %s twice", key)
		}
		if !slices.Contains(lists, key) && strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
			value = value[1 : len(value)-1]
		}
		layer[key] = settings.Typed(value)
		previous = key
	}
	return layer, nil
}
