package agents

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/internal/suggest"
	"github.com/spar/spar/search"
)

var trailingOptions = regexp.MustCompile(`(,\s*[A-Za-z_-]+\s*=[^,/\\]*)+$`)

// Split cuts the way that an agent is written into its name and its trailing ",key=value" options.
func Split(spec string) (name, options string) {
	options = trailingOptions.FindString(spec)
	return strings.TrimSuffix(spec, options), options
}

type option struct {
	searches bool // it applies only to an agent with an evaluator
	set      func(a *Agent, value string) error
}

var options = map[string]option{
	"depth": {true, func(a *Agent, value string) (err error) {
		if a.Depth, err = strconv.Atoi(value); err != nil || a.Depth < 1 || a.Depth > search.MaxDepth {
			return fmt.Errorf("a whole number from 1 to %d", search.MaxDepth)
		}
		return nil
	}},
	"second-best": {true, func(a *Agent, value string) error { return parseChance(&a.SecondBest, value) }},
	"epsilon":     {false, func(a *Agent, value string) error { return parseChance(&a.Epsilon, value) }},
}

func parseChance(p *float64, value string) (err error) {
	if *p, err = strconv.ParseFloat(value, 64); err != nil || !(*p >= 0 && *p <= 1) {
		return errors.New("a number from 0 to 1")
	}
	return nil
}

// apply sets the options that Split found.
func (a *Agent) apply(text string) error {
	for _, part := range strings.Split(text, ",")[1:] {
		key, value, _ := strings.Cut(part, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		option, ok := options[key]
		if !ok {
			return suggest.Unknown("option", key, slices.Collect(maps.Keys(options)))
		}
		if option.searches && a.Evaluator == nil {
			return fmt.Errorf("it does not search, so it has no %s", key)
		}
		if err := option.set(a, value); err != nil {
			return fmt.Errorf("%s must be %w, not %.40q", key, err, value)
		}
	}
	return nil
}
