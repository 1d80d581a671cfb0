package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/cli/internal/lab/tournament"
	"github.com/spar/spar/internal/base/settings"
)

// axis is a setting that is varied.
type axis struct {
	key    string
	values []string
}

// grid is every combination of the values on its axes.
type grid []axis

// parseGrid reads each KEY=A,B,C. A typed setting would be overridden by an axis with its key.
func parseGrid(texts []string, shared []config.Source) (g grid, err error) {
	points := 1
	for _, text := range texts {
		key, list, _ := strings.Cut(text, "=")
		a := axis{key: strings.TrimSpace(key), values: splitList(list, isOption)}
		points *= len(a.values)
		switch {
		case len(a.values) < 2:
			return nil, fmt.Errorf("--vary takes KEY=A,B,C with at least two values, not %.60q", text)
		case a.key == "seed":
			return nil, errors.New("every entrant is run with several seeds already: see --seeds")
		case slices.ContainsFunc(g, func(other axis) bool { return other.key == a.key }):
			return nil, fmt.Errorf("%s is varied twice: give all its values to one --vary", a.key)
		case slices.ContainsFunc(shared, func(s config.Source) bool { return s.File == "" && s.Layer[a.key] != nil }):
			return nil, fmt.Errorf("%s is both set and varied: add its value to --vary", a.key)
		case points > tournament.MaxAgents:
			return nil, fmt.Errorf("--vary gives more than the limit of %d entrants", tournament.MaxAgents)
		}
		g = append(g, a)
	}
	return g, nil
}

// isOption reports whether a part of a list is an agent's key=value, and does not begin a list of its own.
func isOption(part string) bool {
	return isPair(part) && !strings.HasPrefix(strings.TrimSpace(part), "[")
}

// of returns the axes that an entrant takes.
func (g grid) of(e entrant) grid {
	return slices.DeleteFunc(slices.Clone(g), func(a axis) bool { return !e.takes(a.key) })
}

// points returns each combination, as a value for every axis.
func (g grid) points() [][]string {
	points := [][]string{nil}
	for _, a := range g {
		var longer [][]string
		for _, point := range points {
			for _, value := range a.values {
				longer = append(longer, append(slices.Clip(point), value))
			}
		}
		points = longer
	}
	return points
}

// vary enters each entrant at each point of the grid. Points that differ only in settings with no
// effect there are one entrant.
func (g grid) vary(ctx context.Context, all []entrant, tools study.Tools) (varied []entrant, sweeps []study.Sweep, err error) {
	for _, e := range all {
		axes := g.of(e)
		var names []string
		first := len(varied)
		for _, point := range axes.points() {
			one, isRepeat := axes.enter(ctx, e, point, tools)
			if len(all) > 1 || one.name == "" || e.isLabelled {
				one.name = strings.TrimSpace(e.name + " " + one.name)
			}
			names = append(names, one.name)
			if !isRepeat {
				varied = append(varied, one)
			}
		}
		if err := e.checkOwn(ctx, varied[first:], tools); err != nil {
			return nil, nil, err
		}
		if len(axes) == 2 {
			sweeps = append(sweeps, study.Sweep{
				Name: e.name, Keys: [2]string{axes[0].key, axes[1].key}, Rows: axes[0].values, Columns: axes[1].values, Entrants: names,
			})
		}
	}
	for _, a := range g {
		if err := idleInAll(ctx, varied, a.key, tools); err != nil {
			return nil, nil, fmt.Errorf("--vary: %w", err)
		}
	}
	return varied, sweeps, nil
}

// enter returns an entrant at a point, named after the values that have an effect.
func (g grid) enter(ctx context.Context, e entrant, point []string, tools study.Tools) (one entrant, isRepeat bool) {
	if len(g) == 0 {
		e.name = ""
		return e, false
	}
	layer := settings.Layer{}
	for i, a := range g {
		layer[a.key] = settings.Typed(point[i])
	}
	e.sources = append(slices.Clip(e.sources), config.Source{Layer: layer})
	resolved, err := e.resolve(ctx, tools) // an error is met again when the entrant is checked
	var parts []string
	for i, a := range g {
		if err != nil || resolved.Idle(tools.Env.Game, a.key) == nil {
			parts = append(parts, a.key+"="+point[i])
		} else if point[i] != a.values[0] {
			isRepeat = true
		}
	}
	e.name = strings.Join(parts, " ")
	return e, isRepeat
}
