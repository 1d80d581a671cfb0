// Package evolve is what the algorithms that evolve networks share: a population of genomes on islands, their
// objectives, and selection by NSGA-II or by species. The algorithms themselves are in the folders below.
package evolve

import (
	"cmp"
	"context"
	"slices"

	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Population is the genomes of a run. An algorithm's state embeds it, and its step calls Breed, Evaluate and Select.
type Population struct {
	*run
	Generation int // those done
	Islands    []*Island
	Mean       *genome.Genome // the running mean of the first island, under averaging
	Pedigree
	SpeciesBorn int       // the IDs of species given out
	Reference   []float64 // the point above which the hypervolume is measured

	founded *learn.Report // on generation 0, until it has been given
}

// Members returns those of all islands.
func (p *Population) Members() (all []Member) {
	for _, island := range p.Islands {
		all = append(all, island.Members...)
	}
	return all
}

func (p *Population) breedingSeed() uint64 {
	return random.Derive(p.Seed, random.Breeding, uint64(p.Generation))
}

// Breed returns the next generation's candidates, island by island, and the breeder that knows their innovations.
func (p *Population) Breed() (candidates []Member, _ *genome.Breeder) {
	seed := p.breedingSeed()
	if p.Generation == 0 {
		return p.founders(seed, p.Settings.Islands*p.selection().candidates())
	}
	// All islands share one breeder, so that a migrant's innovation numbers mean the same in its new home.
	breeder := p.newBreeder(genomes(p.Members()), seed)
	rng := random.New(seed, random.Sampling)
	for _, island := range p.Islands {
		candidates = append(candidates, p.selection().breed(island, breeder, rng)...)
	}
	return candidates, breeder
}

// Evaluate gives each candidate its fitness, after it has played its trials if there are any.
func (p *Population) Evaluate(ctx context.Context, candidates []Member) (err error) {
	networks := make([]*models.Model, len(candidates))
	err = p.task.Arena.Each(ctx, len(candidates), func(_ context.Context, _ games.Cursor, i int) error {
		networks[i] = p.Express(candidates[i].Genome)
		return nil
	})
	results := make([]learn.Results, len(candidates))
	if err == nil && p.Trials > 0 {
		results, err = p.task.Play(ctx, networks, p.Trials)
	}
	if err != nil {
		return err
	}
	fitnesses, err := p.measure(ctx, trials{candidates, networks, results})
	if err != nil {
		return err
	}
	for i, candidate := range candidates {
		candidates[i] = candidate.after(fitnesses[i], results[i].All().Tally(), p.Lifetime)
	}
	return nil
}

// Select ends a generation. Each island keeps the best of its candidates, and now and then sends some to the next.
func (p *Population) Select(candidates []Member) {
	if p.Reference == nil {
		p.Reference = referenceOf(candidates)
	}
	p.Generation++
	p.Islands = p.survivors(candidates)
	p.numberSpecies()
	if p.Generation == 1 {
		p.founded = new(p.reportOn(candidates))
	}
	p.numberMembers()
	if len(p.Islands) > 1 && p.Generation%p.MigrateEvery == 0 {
		migrate(p.Islands, min(p.Migrants, p.Population/2))
	}
	if p.Averaging > 0 {
		p.average()
	}
	p.tendPedigree()
}

// numberSpecies gives an ID to each species that is new.
func (p *Population) numberSpecies() {
	for _, island := range p.Islands {
		for i := range island.Species {
			if island.Species[i].ID == 0 {
				p.SpeciesBorn++
				island.Species[i].ID = p.SpeciesBorn
			}
		}
	}
}

// average moves the running mean towards the mean genome of the first island.
func (p *Population) average() {
	const recent = 6 // early in a run the mean covers only its last sixth, or it would lag behind
	window := min(p.Averaging, 1+(p.Generation-1)/recent)
	mean := genome.Mean(genomes(p.Islands[0].Members))
	p.Mean = cmp.Or(p.Mean, mean).Towards(mean, 1/float32(window))
}

// Likeliest returns the networks that are surest to be strong among some members, the leader first.
// Before the first generation it returns the first founder.
func (p *Population) Likeliest(members []Member, count int) []*models.Model {
	if p.Generation == 0 {
		founders, _ := p.founders(p.breedingSeed(), 1)
		return p.express(genomes(founders))
	}
	best := genomes(likeliest(members, count))
	if p.Mean != nil {
		best = append([]*genome.Genome{p.Mean}, best[:min(len(best), count-1)]...)
	}
	return p.express(best)
}

// FrontOf returns those of some members that no other dominates, under NSGA-II. Of those that are equal in every
// objective it has one.
func (p *Population) FrontOf(members []Member) (front []learn.Member) {
	if p.Selection == bySpecies {
		return nil
	}
	for _, m := range nondominated(members) {
		member := learn.Member{Model: p.Express(m.Genome)}
		for n, axis := range p.axes {
			member.Objectives = append(member.Objectives, learn.Metric{Name: axis.name, Value: m.Fitness[n]})
		}
		front = append(front, member)
	}
	if p.substrate != "" { // the smallest CPPN need not paint the smallest network
		slices.SortStableFunc(front, func(a, b learn.Member) int { return a.Model.Size() - b.Model.Size() })
	}
	return front
}
