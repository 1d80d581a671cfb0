package evolve

import (
	"context"
	"errors"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/learn"
)

// Between two migrations an island needs nothing from the others, so another machine can run it. That machine sends
// back only each candidate's fitness. Breeding is cheap and seeded, so this one repeats it, and keeps all the records.

// Epoch is some generations of one island.
type Epoch struct{ Island, Generations int }

// Verdicts are those on an island's candidates, for each generation of an Epoch.
type Verdicts [][]verdict

// EvaluateByIslands is Evaluate for candidates that are as Breed returned them. It has other machines run
// the islands, if there is one for each machine. Otherwise single games spread the work better.
func (p *Population) EvaluateByIslands(ctx context.Context, candidates []Member) error {
	machines := p.task.Machines()
	if len(p.foreseen) == 0 && 0 < machines && machines <= len(p.Islands) && p.islandsAreApart() {
		if err := p.foresee(ctx); err != nil {
			return err
		}
	}
	if len(p.foreseen) == 0 {
		return p.Evaluate(ctx, candidates)
	}
	var games arena.Tally
	for _, v := range p.foreseen[0] {
		games = games.Add(v.Tally)
	}
	p.task.CountPlay(games)
	p.record(candidates, p.foreseen[0])
	p.foreseen = p.foreseen[1:]
	return nil
}

// islandsAreApart reports whether there are several, and no candidate's fitness depends on the others.
func (p *Population) islandsAreApart() bool {
	compares := func(objective string) bool {
		return objective == diversity || p.task.Env.PopulationObjectives[objective] != nil
	}
	return len(p.Islands) > 1 && !slices.Contains(p.Opponents, learn.Peers) && !slices.ContainsFunc(p.Objectives, compares)
}

// foresee has each island run until the next migration, or until its opponents change.
func (p *Population) foresee(ctx context.Context) error {
	const longest = 50 // generations, so that progress is shown and saved
	generations := min(p.MigrateEvery-p.Generation%p.MigrateEvery, p.task.SteadySteps(), longest)
	epochs := make([]Epoch, len(p.Islands))
	for i := range epochs {
		epochs[i] = Epoch{Island: i, Generations: generations}
	}
	islands, err := learn.Delegate[Verdicts](ctx, p.task, epochs)
	if err != nil {
		return err
	}
	foreseen := make([][]verdict, generations)
	for _, island := range islands {
		if len(island) != generations || slices.ContainsFunc(island, p.areMalformed) {
			return errors.New("a worker gave a wrong result: it has other generations or candidates than its island")
		}
		for g, verdicts := range island {
			foreseen[g] = append(foreseen[g], verdicts...)
		}
	}
	p.foreseen = foreseen
	return nil
}

func (p *Population) areMalformed(verdicts []verdict) bool {
	isMalformed := func(v verdict) bool {
		return len(v.Fitness) != len(p.axes) || slices.ContainsFunc(v.Fitness, isUnrankable) || v.Tally.Games != p.Trials
	}
	return len(verdicts) != p.selection().candidates() || slices.ContainsFunc(verdicts, isMalformed)
}

// RunIsland runs an epoch, and leaves the population of no further use.
func (p *Population) RunIsland(ctx context.Context, epoch Epoch) (all Verdicts, _ error) {
	if epoch.Island < 0 || epoch.Island >= len(p.Islands) {
		return nil, errors.New("the run has no such island")
	}
	p.Islands = p.Islands[epoch.Island:][:1]
	for range epoch.Generations {
		candidates, _ := p.breed(p.Islands[0], epoch.Island)
		verdicts, err := p.judge(ctx, candidates)
		if err != nil {
			return nil, err
		}
		all = append(all, verdicts)
		p.record(candidates, verdicts)
		p.Generation++
		p.Islands = p.survivors(candidates)
		p.task.Advance()
	}
	return all, nil
}
