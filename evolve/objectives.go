package evolve

import (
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
	size = "size"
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

// axis is one dimension of fitness: an objective, against one opponent or all.
type axis struct {
	name      string
	objective learn.Objective // nil for the error of fitting
	opponent  int
}

const pooled = -1

func (s *Settings) axes(task *learn.Task, isFitted bool) (axes []axis, err error) {
	opponents := task.Opponents
	known := maps.Clone(builtIn)
	known[ErrorObjective] = nil // it is no function of the games
	maps.Copy(known, task.Env.Objectives)
	for i, name := range s.Objectives {
		objective, isKnown := known[name]
		_, isOwn := task.Env.Objectives[name]
		needsGames := isOwn || name != size && name != ErrorObjective
		switch {
		case !isKnown:
			return nil, suggest.Unknown("objective", name, slices.Collect(maps.Keys(known)))
		case slices.Index(s.Objectives, name) < i:
			return nil, fmt.Errorf("objectives names %s twice", name)
		case name == size && s.Selection == bySpecies:
			return nil, errors.New("size cannot be averaged with other objectives: it needs selection=nsga2")
		case objective == nil && !isFitted:
			return nil, errors.New("the objective error needs gradients, as in --recipe lamarck")
		case needsGames && s.Trials == 0:
			return nil, fmt.Errorf("the objective %s needs trials>0", name)
		case !needsGames || !s.PerOpponent || len(opponents) == 1:
			axes = append(axes, axis{name: name, objective: objective, opponent: pooled})
		default:
			for o, opponent := range opponents {
				axes = append(axes, axis{name: name + " against " + opponent.Name, objective: objective, opponent: o})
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

// fitness returns a member's value on each axis, given its network and that network's latest games.
func (r *run) fitness(m Member, network *models.Model, byOpponent learn.Results) ([]float64, error) {
	const largest = 1e100 // so that sums and differences stay finite
	all := byOpponent.All()
	fitness := make([]float64, len(r.axes))
	for i, a := range r.axes {
		switch {
		case a.objective == nil:
			fitness[i] = -m.Error
		case a.opponent == pooled:
			fitness[i] = a.objective(network, all)
		default:
			fitness[i] = a.objective(network, byOpponent[a.opponent])
		}
		if math.IsNaN(fitness[i]) || math.Abs(fitness[i]) > largest {
			return nil, fmt.Errorf("objective %s gave %v, which cannot be ranked", a.name, fitness[i])
		}
	}
	return fitness, nil
}

// ErrorAxis returns the place of [ErrorObjective] in a member's Fitness, or -1.
func (r *run) ErrorAxis() int {
	return slices.IndexFunc(r.axes, func(a axis) bool { return a.name == ErrorObjective })
}
