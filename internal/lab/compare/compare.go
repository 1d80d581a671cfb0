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
	entrants []entrant
}

// Check finds what would stop a comparison, without doing its work.
func (r Request) Check(tools study.Tools) (*Setup, error) {
	all, err := r.entrants(tools)
	if err != nil {
		return nil, err
	}
	if len(all) < 2 {
		return nil, errors.New("a comparison needs two entrants: give --entrant again, or --vary a setting")
	}
	if most := tournament.MaxAgents - 2; len(all)*r.Seeds > most {
		return nil, fmt.Errorf("%d entrants over %d seeds are past the limit of %d runs", len(all), r.Seeds, most)
	}
	var local error
	plan := study.Plan{Name: Name, Game: tools.Env.Game.Name(), Seeds: r.Seeds}
	for i, e := range all {
		method, err := e.resolve(tools)
		if err == nil {
			err = runs.Check(e.learner, method, tools.Env)
		}
		if err != nil {
			return nil, fmt.Errorf("entrant %s: %w", e.name, err)
		}
		if slices.Contains(plan.Entrants, e.name) {
			return nil, fmt.Errorf("entrant %q is named twice", e.name)
		}
		s := method.Shared()
		if i == 0 {
			plan.Seed, plan.MaxPlies = s.Seed, s.MaxPlies
			plan.Games = cmp.Or(r.Games, min(max(cmp.Or(s.Budget, 1e6)/25, 200), 2000)&^1)
		}
		if s.MaxPlies != plan.MaxPlies { // with no limit in common, the test has the game's own
			plan.MaxPlies = 0
		}
		plan.Depth = max(plan.Depth, s.Depth)
		plan.Entrants, local = append(plan.Entrants, e.name), cmp.Or(local, runs.Engine(method))
	}
	warnings, err := checkEffects(all, r.Shared, tools)
	return &Setup{Plan: plan, Local: local, Warnings: warnings, entrants: all}, err
}

func (r Request) entrants(tools study.Tools) (all []entrant, err error) {
	grid, err := parseGrid(r.Vary, r.Shared)
	if err != nil {
		return nil, err
	}
	named := len(r.Entrants) > 0
	if !named {
		r.Entrants = recipes.Learners()
	}
	for _, spec := range r.Entrants {
		e, err := newEntrant(spec, tools)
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
	return grid.vary(all, tools)
}

// Prepare makes the folder of every run, so that the comparison depends on no file outside its own.
func (s *Setup) Prepare(lab *study.Lab) error {
	for seed := range uint64(lab.Seeds) {
		for i, e := range s.entrants {
			method, err := e.resolve(lab.Tools)
			if err != nil {
				return err
			}
			method.Shared().Seed = lab.Seed + seed
			if err := lab.Prepare(runName(i, lab.Seed+seed), e.learner, e.recipe, method); err != nil {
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
