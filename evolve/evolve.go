// Package evolve is what the algorithms that evolve networks share: a population of genomes on islands, their
// objectives, and selection by NSGA-II or by species. The algorithms themselves are in the folders below.
package evolve

import (
	"cmp"
	"context"
	"slices"

	"github.com/spar/spar/arena"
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

	founded  *learn.Report // on generation 0, until it has been given
	foreseen [][]verdict   // on all candidates of each coming generation that other machines have played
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

// Breed returns the next generation's candidates, island by island, and for each the breeder that knows its innovations.
func (p *Population) Breed() (candidates []Member, breeders []*genome.Breeder) {
	if p.Generation == 0 {
		founders, breeder := p.founders(p.breedingSeed(), p.Settings.Islands*p.selection().candidates())
		return founders, slices.Repeat([]*genome.Breeder{breeder}, len(founders))
	}
	for i, island := range p.Islands {
		bred, breeder := p.breed(island, i)
		candidates = append(candidates, bred...)
		breeders = append(breeders, slices.Repeat([]*genome.Breeder{breeder}, len(bred))...)
	}
	return candidates, breeders
}

// breed returns the candidates of the island with some number. They owe nothing to the other islands.
func (p *Population) breed(island *Island, number int) ([]Member, *genome.Breeder) {
	seed := p.breedingSeed()
	if number > 0 {
		seed = random.Derive(seed, random.Breeding, uint64(number))
	}
	breeder := p.newBreeder(genomes(island.Members), seed)
	return p.selection().breed(island, breeder, random.New(seed, random.Sampling)), breeder
}

// Evaluate gives each candidate its fitness, after it has played its trials if there are any.
func (p *Population) Evaluate(ctx context.Context, candidates []Member) error {
	verdicts, err := p.judge(ctx, candidates)
	if err == nil {
		p.record(candidates, verdicts)
	}
	return err
}

// verdict is what a candidate's trials in one generation have shown.
type verdict struct {
	Fitness []float64
	Tally   arena.Tally
}

func (p *Population) record(candidates []Member, verdicts []verdict) {
	for i, candidate := range candidates {
		candidates[i] = candidate.after(slices.Clone(verdicts[i].Fitness), verdicts[i].Tally, p.Lifetime)
	}
}

func (p *Population) judge(ctx context.Context, candidates []Member) ([]verdict, error) {
	networks := make([]*models.Model, len(candidates))
	err := p.task.Arena.Each(ctx, len(candidates), func(_ context.Context, _ games.Cursor, i int) error {
		networks[i] = p.Express(candidates[i].Genome)
		return nil
	})
	results := make([]learn.Results, len(candidates))
	if err == nil && p.Trials > 0 {
		results, err = p.task.Play(ctx, networks, p.Trials)
	}
	if err != nil {
		return nil, err
	}
	fitnesses, err := p.measure(ctx, trials{candidates, networks, results})
	verdicts := make([]verdict, len(fitnesses))
	for i, fitness := range fitnesses {
		verdicts[i] = verdict{Fitness: fitness, Tally: results[i].All().Tally()}
	}
	return verdicts, err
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
