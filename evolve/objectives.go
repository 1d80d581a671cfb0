package evolve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/portable"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

func meanOf(measure func(arena.Outcome) float64) learn.Objective {
	return func(_ *models.Model, games arena.Outcomes) float64 { return games.Mean(measure) }
}

// The objectives that need no games.
const (
	size      = "size"
	diversity = "diversity"
	// ErrorObjective is the negative of a member's Error.
	ErrorObjective = "error"
)

var builtIn = map[string]learn.Objective{
	"differential": meanOf(func(o arena.Outcome) float64 { return float64(o.Margin) }),
	// It tells more than the score does, and unlike the differential will not risk a game to widen a win.
	"log-margin": meanOf(func(o arena.Outcome) float64 {
		return float64(float64(o.Sign) * portable.Log(2+math.Abs(float64(o.Margin))))
	}),
	// Johnson's points: +2 for a win, -1 for a loss.
	"score":    meanOf(func(o arena.Outcome) float64 { return [...]float64{-1, 0, 2}[o.Sign+1] }),
	"win-rate": meanOf(func(o arena.Outcome) float64 { return float64(max(o.Sign, 0)) }),
	size:       func(m *models.Model, _ arena.Outcomes) float64 { return -float64(m.Size()) },
}

// trials are a generation's candidates, with their networks and the games that those have just played.
type trials struct {
	members  []Member
	networks []*models.Model
	results  []learn.Results
}

// measurement gives each candidate its value in one objective, from its games against some of the opponents.
type measurement func(ctx context.Context, t trials, played []arena.Outcomes) ([]float64, error)

// measurements returns the objectives that a run may name.
func (r *run) measurements() map[string]measurement {
	known := map[string]measurement{
		diversity: func(ctx context.Context, t trials, _ []arena.Outcomes) ([]float64, error) {
			return r.diversity(ctx, t.networks)
		},
		ErrorObjective: func(_ context.Context, t trials, _ []arena.Outcomes) (values []float64, _ error) {
			for _, m := range t.members {
				values = append(values, -m.Error)
			}
			return values, nil
		},
	}
	for _, objectives := range []map[string]learn.Objective{builtIn, r.task.Env.Objectives} {
		for name, objective := range objectives {
			known[name] = func(_ context.Context, t trials, played []arena.Outcomes) (values []float64, _ error) {
				for i, network := range t.networks {
					values = append(values, objective(network, played[i]))
				}
				return values, nil
			}
		}
	}
	for name, objective := range r.task.Env.PopulationObjectives {
		known[name] = func(_ context.Context, t trials, played []arena.Outcomes) ([]float64, error) {
			return objective(learn.Generation{Game: r.task.Game, Models: t.networks, Games: played}), nil
		}
	}
	return known
}

// axis is one dimension of fitness: an objective, against one opponent or all.
type axis struct {
	name     string
	measure  measurement
	opponent int
}

const pooled = -1

func (r *run) newAxes(isFitted bool) (axes []axis, err error) {
	s, opponents, known := r.Settings, r.task.Opponents, r.measurements()
	for i, name := range s.Objectives {
		seesMoves := r.task.Env.PopulationObjectives[name] != nil
		if seesMoves {
			r.task.KeepMoves()
		}
		needsGames := seesMoves || r.task.Env.Objectives[name] != nil || !slices.Contains([]string{size, diversity, ErrorObjective}, name)
		switch {
		case known[name] == nil:
			return nil, suggest.Unknown("objective", name, slices.Collect(maps.Keys(known)))
		case slices.Index(s.Objectives, name) < i:
			return nil, fmt.Errorf("objectives names %s twice", name)
		case name == size && s.Selection == bySpecies:
			return nil, errors.New("size cannot be averaged with other objectives: it needs selection=nsga2")
		case name == ErrorObjective && !needsGames && !isFitted:
			return nil, errors.New("the objective error needs gradients, as in --recipe lamarck")
		case needsGames && !seesMoves && s.Trials == 0:
			return nil, fmt.Errorf("the objective %s needs trials>0", name)
		case !needsGames || !s.PerOpponent || len(opponents) == 1:
			axes = append(axes, axis{name: name, measure: known[name], opponent: pooled})
		default:
			for o, opponent := range opponents {
				axes = append(axes, axis{name: name + " against " + opponent.Name, measure: known[name], opponent: o})
			}
		}
	}
	if len(axes) == 0 {
		return nil, errors.New("objectives needs at least one entry")
	}
	if s.PerOpponent && s.Trials < 2*len(opponents) {
		return nil, fmt.Errorf("per-opponent needs 2 trials for each opponent: raise trials to %d", 2*len(opponents))
	}
	return axes, nil
}

// measure returns each candidate's value on each axis.
func (r *run) measure(ctx context.Context, t trials) ([][]float64, error) {
	fitnesses, all := make([][]float64, len(t.members)), make([]arena.Outcomes, len(t.members))
	for i, results := range t.results {
		all[i] = results.All()
	}
	for _, a := range r.axes {
		played := slices.Clone(all)
		for i := 0; a.opponent != pooled && i < len(played); i++ {
			played[i] = t.results[i][a.opponent]
		}
		values, err := a.measure(ctx, t, played)
		if err != nil {
			return nil, err
		}
		if len(values) != len(t.members) {
			return nil, fmt.Errorf("objective %s gave %d values for %d models", a.name, len(values), len(t.members))
		}
		for i, value := range values {
			if isUnrankable(value) {
				return nil, fmt.Errorf("objective %s gave %v, which cannot be ranked", a.name, value)
			}
			fitnesses[i] = append(fitnesses[i], value)
		}
	}
	return fitnesses, nil
}

func isUnrankable(value float64) bool {
	const largest = 1e100 // so that sums and differences stay finite
	return math.IsNaN(value) || math.Abs(value) > largest
}

// ErrorAxis returns the place of [ErrorObjective] in a member's Fitness, or -1.
func (r *run) ErrorAxis() int {
	return slices.IndexFunc(r.axes, func(a axis) bool { return a.name == ErrorObjective })
}
