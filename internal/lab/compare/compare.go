// Package compare trains several entrants over several seeds, and says which is better and how
// sure that is.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/lab/runs"
	"github.com/spar/spar/internal/lab/study"
	"github.com/spar/spar/internal/lab/tournament"
	"github.com/spar/spar/models"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

// Name is that of every comparison's plan.
const Name = "compare"

// Request is a comparison as the user asked for it.
type Request struct {
	Entrants []string      // by default, each learner
	Shared   []runs.Source // settings for all that have them
	Vary     []string      // each KEY=A,B,C
	Seeds    int
	Games    int // of the evaluation; 0 is in proportion to the budget
}

// Setup is a request that has been checked.
type Setup struct {
	Plan     study.Plan
	Local    error // why it cannot run on other machines, if it cannot
	Warnings []string
	configs  []*runs.Config // of each entrant
}

// Check finds what would stop a comparison, without doing its work.
func (r Request) Check(ctx context.Context, tools study.Tools) (*Setup, error) {
	all, err := r.entrants(ctx, tools)
	if err != nil {
		return nil, err
	}
	if len(all) < 2 {
		return nil, errors.New("a comparison needs two entrants: give --entrant again, or --vary a setting")
	}
	if most := tournament.MaxAgents - 2; len(all)*r.Seeds > most {
		return nil, fmt.Errorf("%d entrants over %d seeds are past the limit of %d runs", len(all), r.Seeds, most)
	}
	setup := &Setup{Plan: study.Plan{Name: Name, Game: tools.Env.Game.Name(), Seeds: r.Seeds}}
	for _, e := range all {
		if slices.Contains(setup.Plan.Entrants, e.name) {
			return nil, fmt.Errorf("entrant %q is named twice", e.name)
		}
		config, err := e.resolve(ctx, tools)
		if err == nil {
			_, err = config.Prepare(ctx, tools.Env)
		}
		if err != nil {
			return nil, fmt.Errorf("entrant %s: %w", e.name, err)
		}
		setup.enter(e.name, config)
	}
	setup.planTest(r.Games)
	setup.Warnings, err = runs.CheckEffects(r.Shared, func(key string) error { return idleInAll(ctx, all, key, tools) })
	return setup, err
}

func (s *Setup) enter(name string, config *runs.Config) {
	s.Plan.Entrants = append(s.Plan.Entrants, name)
	s.configs = append(s.configs, config)
	s.Local = cmp.Or(s.Local, config.Engine())
	if config.Note != "" {
		s.Plan.Notes = append(s.Plan.Notes, name+": "+config.Note)
	}
}

// planTest decides how the champions are measured. With no games asked for, they are in proportion to the budget.
func (s *Setup) planTest(games int) {
	const (
		share        = 25 // so that a test costs a small part of a run
		fewest, most = 200, 2000
	)
	first := s.configs[0].Settings.Shared()
	s.Plan.Seed, s.Plan.MaxPlies, s.Plan.Games = first.Seed, first.MaxPlies, games
	if games == 0 {
		s.Plan.Games = min(max(cmp.Or(first.Budget, most*share)/share, fewest), most)
		s.Plan.Games -= s.Plan.Games % 2
	}
	for _, config := range s.configs {
		s.Plan.Depth = max(s.Plan.Depth, config.Settings.Shared().Depth)
		if config.Settings.Shared().MaxPlies != first.MaxPlies { // with no limit in common, the test has the game's own
			s.Plan.MaxPlies = 0
		}
	}
}

func (r Request) entrants(ctx context.Context, tools study.Tools) (all []entrant, err error) {
	grid, err := parseGrid(r.Vary, r.Shared)
	if err != nil {
		return nil, err
	}
	named := len(r.Entrants) > 0
	if !named {
		r.Entrants = recipes.BuiltIn().Names()
	}
	for _, spec := range r.Entrants {
		e, err := newEntrant(ctx, spec, tools)
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	for _, a := range grid {
		if _, err := having(all, a.key); err != nil {
			return nil, err
		}
	}
	if !named && len(grid) > 0 {
		all = slices.DeleteFunc(all, func(e entrant) bool { return len(grid.of(e)) == 0 })
	}
	for _, source := range r.Shared {
		if err := share(all, source); err != nil {
			return nil, err
		}
	}
	if err := level(all, tools); err != nil {
		return nil, err
	}
	return grid.vary(ctx, all, tools)
}

// Prepare makes the folder of every run, so that the comparison depends on no file outside its own.
func (s *Setup) Prepare(lab *study.Lab) error {
	for seed := range uint64(lab.Seeds) {
		for i, config := range s.configs {
			seeded, err := config.With(settings.Layer{"seed": settings.Typed(fmt.Sprint(lab.Seed + seed))})
			if err != nil {
				return err
			}
			if err := lab.Prepare(runName(i, lab.Seed+seed), seeded); err != nil {
				return err
			}
		}
	}
	return nil
}

func runName(entrant int, seed uint64) string {
	return fmt.Sprintf("entrant-%d-seed-%d", entrant+1, seed)
}

// trial is one entrant's run with one seed, and its champion's evaluation.
type trial struct {
	*runs.Snapshot
	seed   uint64
	record runs.Record
}

type comparison struct {
	*study.Lab
	trials   [][]trial // of each entrant, for the seeds that all have finished
	field    tournament.Tournament
	numbers  []int // of the entrants that are left, as they were entered
	failures []string
}

// Run does what is left of a comparison, and publishes what is known after each seed.
func Run(ctx context.Context, lab *study.Lab) (*Result, error) {
	if len(lab.Entrants) < 2 || lab.Seeds < 2 {
		return nil, fmt.Errorf("the plan of %q is damaged: it lacks entrants or seeds", lab.Dir)
	}
	openings, err := arena.LoadOpenings(ctx, lab.Env.Game, "random")
	if err != nil {
		return nil, err
	}
	c := &comparison{Lab: lab, trials: make([][]trial, len(lab.Entrants))}
	for i := range lab.Entrants {
		c.numbers = append(c.numbers, i)
	}
	c.field = tournament.Tournament{Openings: openings.HeldOut(), Seed: random.Derive(lab.Seed, random.Comparing)}
	for _, name := range []string{"wpc", "random"} {
		agent, err := lab.Agent(name, name, search.Options{Depth: lab.Depth})
		if err != nil {
			return nil, err
		}
		c.field.Agents = append(c.field.Agents, agent)
	}
	lab.Expect(2*len(lab.Entrants)*lab.Seeds + 1)
	for n := range lab.Seeds * len(lab.Entrants) {
		lab.Ahead(ctx, runName(n%len(lab.Entrants), lab.Seed+uint64(n/len(lab.Entrants))))
	}
	var result *Result
	for seed := range uint64(lab.Seeds) {
		if err := c.runSeed(ctx, lab.Seed+seed); errors.Is(err, study.ErrUnfinished) && result != nil {
			return result, nil
		} else if err != nil {
			return nil, err
		}
		if result, err = c.publish(nil); err != nil {
			return nil, err
		}
	}
	c.field.Games = max(min(lab.Games/10, 10*lab.Games/len(c.field.Matches()))&^1, 2)
	ranking, err := study.Step(lab, "tournament", func() (tournament.Result, error) { return c.field.Play(ctx, lab.Venue()) })
	if errors.Is(err, study.ErrUnfinished) {
		return result, nil
	} else if err != nil {
		return nil, err
	}
	return c.publish(&ranking)
}

// drop takes an entrant whose training diverged out of the comparison, with all its seeds.
func (c *comparison) drop(i int, cause error) error {
	gone := c.Entrants[i]
	c.failures = append(c.failures, fmt.Sprintf("%s is left out: %v.", gone, cause))
	c.field.Agents = slices.DeleteFunc(c.field.Agents, func(a *agents.Agent) bool { return strings.HasPrefix(a.Name, gone+", seed ") })
	c.Entrants, c.trials, c.numbers = slices.Delete(c.Entrants, i, i+1), slices.Delete(c.trials, i, i+1), slices.Delete(c.numbers, i, i+1)
	if len(c.Entrants) == 0 {
		return cause
	}
	return nil
}

func (c *comparison) runSeed(ctx context.Context, seed uint64) error {
	for i := 0; i < len(c.Entrants); i++ {
		name, folder := fmt.Sprintf("%s, seed %d", c.Entrants[i], seed), runName(c.numbers[i], seed)
		run, err := c.Run(ctx, folder, name)
		if errors.Is(err, models.ErrDiverged) && c.drop(i, err) == nil {
			i--
			continue
		} else if err != nil {
			return err
		}
		champion, err := c.Agent(run.Champion(), name, search.Options{Depth: c.Depth})
		if err != nil {
			return err
		}
		// Entrants share a seed's openings. Seeds do not, so that luck in them shows in the spread.
		record, err := c.Measure(ctx, folder, arena.Match{
			A: champion, B: c.field.Agents[0], Openings: c.field.Openings, Seed: random.Derive(c.field.Seed, seed), Games: c.Games,
		})
		if err != nil {
			return err
		}
		c.trials[i], c.field.Agents = append(c.trials[i], trial{run, seed, record}), append(c.field.Agents, champion)
	}
	return nil
}
