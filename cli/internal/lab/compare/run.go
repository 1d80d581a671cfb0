package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/cli/internal/lab/tournament"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

// trial is one entrant's run with one seed, and its champion's evaluation.
type trial struct {
	*runs.Snapshot               // nil for a control
	size           *measure.Size // of the champion, if it has a model
	seed           uint64
	record         measure.Record
}

// comparison is what is known of a study, in its present extent or in an earlier one.
type comparison struct {
	*study.Lab
	extent   study.Plan // the lab's plan, with all of its extensions or only the first ones
	entrants []string   // those that have not failed
	numbers  []int      // of each of those, as it was entered
	trials   [][]trial  // of each, for the seeds that all have finished
	failures []Failure
	field    tournament.Tournament
	ranking  *tournament.Result // nil until the tournament is played
}

// Run does what is left of a comparison. It publishes what is known after each seed, unless that would
// replace finished results: those stand until an extension has finished too.
func Run(ctx context.Context, lab *study.Lab) (*Result, error) {
	if len(lab.Entrants) < 2 || lab.Seeds < 2 {
		return nil, fmt.Errorf("the plan of %q is damaged: it lacks entrants or seeds", lab.Dir)
	}
	finished, err := lastFinished(ctx, lab)
	if err != nil {
		return nil, err
	}
	if finished != nil && !lab.IsClaimed() {
		return finished.publish()
	}
	c, err := newComparison(ctx, lab, lab.Plan)
	if err != nil {
		return nil, err
	}
	all := runNames(lab.Plan)
	lab.Expect(len(all) + len(lab.Entrants)*lab.Seeds + 1) // the runs, the tests and the tournament
	for _, name := range all {
		if err := lab.Lengthen(name); err != nil {
			return nil, err
		}
		lab.Ahead(ctx, name)
	}
	var soFar *Result
	err = c.run(ctx, func() (err error) {
		if finished == nil {
			soFar, err = c.publish()
		}
		return err
	})
	switch {
	case errors.Is(err, study.ErrUnfinished) && soFar != nil:
		return soFar, nil
	case err != nil:
		return nil, err
	}
	return c.publish()
}

// lastFinished reads a study in the latest extent in which it is finished. It returns nil if there is none.
func lastFinished(ctx context.Context, lab *study.Lab) (*comparison, error) {
	for n := len(lab.Extensions); n >= 0; n-- {
		reader := lab.Earlier(n)
		if reader == nil {
			continue
		}
		c, err := newComparison(ctx, reader, lab.Before(n))
		if err != nil {
			return nil, err
		}
		if err := c.run(ctx, func() error { return nil }); !errors.Is(err, study.ErrUnfinished) {
			return c, err
		}
	}
	return nil, nil
}

func newComparison(ctx context.Context, lab *study.Lab, extent study.Plan) (*comparison, error) {
	openings, err := arena.LoadOpenings(ctx, lab.Env.Game, "random")
	if err != nil {
		return nil, err
	}
	c := &comparison{Lab: lab, extent: extent, entrants: slices.Clone(extent.Entrants), trials: make([][]trial, len(extent.Entrants))}
	for i := range extent.Entrants {
		c.numbers = append(c.numbers, i)
	}
	c.field = tournament.Tournament{Openings: openings.HeldOut(), Seed: random.Derive(lab.Seed, random.Comparing)}
	return c, c.enterFixedAgents()
}

// run takes the seeds in turn, and then plays the tournament.
func (c *comparison) run(ctx context.Context, afterSeed func() error) error {
	for n := range uint64(c.extent.Seeds) {
		if err := c.runSeed(ctx, c.Seed+n); err != nil {
			return err
		}
		if err := afterSeed(); err != nil {
			return err
		}
	}
	c.field.Games = max(min(c.Games/10, 10*c.Games/len(c.field.Matches()))&^1, 2)
	ranking, err := study.Step(c.Lab, c.tournamentStep(), func() (tournament.Result, error) { return c.field.Play(ctx, c.Venue()) })
	if err == nil {
		c.ranking = &ranking
	}
	return err
}

// tournamentStep has a name for each field of champions, so that an extension replaces no standings.
func (c *comparison) tournamentStep() string {
	first := c.Before(0)
	if c.extent.Seeds == first.Seeds && len(c.extent.Entrants) == len(first.Entrants) {
		return c.atBudget("tournament")
	}
	return c.atBudget(fmt.Sprintf("tournament-%08x", crc32.ChecksumIEEE(fmt.Append(nil, c.extent.Seeds, c.numbers))))
}

// atBudget returns the name of a step that must be done again when the runs get another budget.
func (c *comparison) atBudget(step string) string {
	if c.extent.Budget == 0 {
		return step
	}
	return fmt.Sprint(step, "-budget-", c.extent.Budget)
}

// opponent returns the name of the agent that the champions are tested against.
func (c *comparison) opponent() string { return cmp.Or(c.Against, "wpc") }

// enterFixedAgents begins the field with that agent, and then the others that learn nothing.
func (c *comparison) enterFixedAgents() error {
	for i, name := range []string{c.opponent(), "wpc", "random"} {
		if i > 0 && name == c.opponent() {
			continue
		}
		agent, err := c.fixedAgent(name, c.Dir, name)
		if err != nil {
			return err
		}
		c.field.Agents = append(c.field.Agents, agent)
	}
	return nil
}

func seedName(entrant string, seed uint64) string { return fmt.Sprintf("%s, seed %d", entrant, seed) }

func (c *comparison) runSeed(ctx context.Context, seed uint64) error {
	for _, name := range slices.Clone(c.entrants) { // of which one that fails is taken out
		try := c.tryLearner
		if c.IsControl(name) {
			try = c.tryControl
		}
		if err := try(ctx, slices.Index(c.entrants, name), seed); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) tryLearner(ctx context.Context, i int, seed uint64) error {
	name, folder := seedName(c.entrants[i], seed), runName(c.numbers[i], seed)
	run, err := c.Run(ctx, folder, name)
	if err != nil {
		return c.leaveOut(ctx, i, c.atBudget(folder), err)
	}
	champion, err := c.Agent(run.Champion(), name, search.Options{Depth: c.Depth})
	if err != nil {
		return err
	}
	return c.test(ctx, i, c.atBudget(folder), champion, trial{Snapshot: run, seed: seed})
}

func (c *comparison) tryControl(ctx context.Context, i int, seed uint64) error {
	step := runName(c.numbers[i], seed)
	agent, err := c.controlAgent(i, seed)
	if err != nil {
		return err
	}
	if err := c.test(ctx, i, step, agent, trial{seed: seed}); err != nil { // an outside engine may fail
		return c.leaveOut(ctx, i, step, err)
	}
	return nil
}

// test completes a trial of an entrant, and enters its agent for the tournament.
func (c *comparison) test(ctx context.Context, i int, step string, agent *agents.Agent, t trial) (err error) {
	// Entrants share a seed's openings. Seeds do not, so that luck in them shows in the spread.
	t.record, err = c.Measure(ctx, step, arena.Match{
		A: agent, B: c.field.Agents[0], Openings: c.field.Openings, Seed: random.Derive(c.field.Seed, t.seed), Games: c.Games,
	})
	if err != nil {
		return err
	}
	if agent.Model != nil {
		t.size = new(measure.SizeOf(agent.Model))
	}
	c.trials[i] = append(c.trials[i], t)
	if !slices.ContainsFunc(c.field.Agents, func(a *agents.Agent) bool { return a.Name == agent.Name }) { // a fixed agent plays once
		c.field.Agents = append(c.field.Agents, agent)
	}
	return nil
}
