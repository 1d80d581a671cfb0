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
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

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

const tournamentStep = "tournament"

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
	if err := c.enterFixedAgents(); err != nil {
		return nil, err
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
	ranking, err := study.Step(lab, tournamentStep, func() (tournament.Result, error) { return c.field.Play(ctx, lab.Venue()) })
	if errors.Is(err, study.ErrUnfinished) {
		return result, nil
	} else if err != nil {
		return nil, err
	}
	return c.publish(&ranking)
}

// opponent returns the name of the agent that the champions are tested against.
func (c *comparison) opponent() string { return cmp.Or(c.Against, "wpc") }

// enterFixedAgents begins the field with that agent, and then the others that learn nothing.
func (c *comparison) enterFixedAgents() error {
	for i, name := range []string{c.opponent(), "wpc", "random"} {
		if i > 0 && name == c.opponent() {
			continue
		}
		agent, err := c.Agent(runs.LocateAgent(name, c.Dir, c.Env.Agents), name, search.Options{Depth: c.Depth})
		if err != nil && !c.IsClaimed() && engines.Is(name) { // a report plays no games
			agent, err = &agents.Agent{Name: name}, nil
		}
		if err != nil {
			return err
		}
		c.field.Agents = append(c.field.Agents, agent)
	}
	return nil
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
