package evolve

import (
	"cmp"
	"slices"

	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/internal/base/random"
)

func (e *state) members() (all []member) {
	for _, island := range e.Islands {
		all = append(all, island.Members...)
	}
	return all
}

// likeliest returns the genomes that are surest to be strong, the leader first.
func (e *state) likeliest(members []member, count int) []*neat.Genome {
	best := genomes(likeliest(members, count))
	if e.Mean != nil {
		return append([]*neat.Genome{e.Mean}, best[:min(len(best), count-1)]...)
	}
	return best
}

// breed returns the candidates of each island in turn.
func (e *state) breed() (candidates []member) {
	seed := random.Derive(e.Seed, random.Breeding, uint64(e.Generation))
	if e.Generation == 0 {
		for _, genome := range e.founders(seed, e.Settings.Islands*e.selection().candidates()) {
			candidates = append(candidates, member{Genome: genome})
		}
		return candidates
	}
	// All islands share one breeder, so that a migrant's innovation numbers mean the same in its new home.
	breeder := e.newBreeder(genomes(e.members()), seed)
	rng := random.New(seed, random.Sampling)
	for _, island := range e.Islands {
		candidates = append(candidates, e.selection().breed(island, breeder, rng)...)
	}
	for i := 0; e.isLamarckian() && i < len(candidates); i++ {
		candidates[i].Genome = breeder.ForFitting(candidates[i].Genome, e.fittedOutput())
	}
	return candidates
}

// survivors returns the islands as they are once their candidates have played.
func (e *state) survivors(candidates []member) (islands []*population) {
	for played := range slices.Chunk(candidates, e.selection().candidates()) {
		island := &population{Generation: e.Generation}
		if i := len(islands); i < len(e.Islands) {
			island.Species, island.Threshold = e.Islands[i].Species, e.Islands[i].Threshold
		}
		e.selection().survive(island, played)
		islands = append(islands, island)
	}
	return islands
}

// average moves the running mean towards the mean genome of the first island.
func (e *state) average() {
	const recent = 6 // early in a run the mean covers only its last sixth, or it would lag behind
	window := min(e.Averaging, 1+(e.Generation-1)/recent)
	mean := neat.Mean(genomes(e.Islands[0].Members))
	e.Mean = cmp.Or(e.Mean, mean).Towards(mean, 1/float32(window))
}

// migrate has copies of each island's best take the places of the worst on the next, in a ring.
func migrate(islands []*population, count int) {
	for i, from := range islands {
		to := islands[(i+1)%len(islands)].Members
		for m, migrant := range from.Members[:count] {
			place := &to[len(to)-count+m]
			// It takes over that member's standing until it has played, so the island stays in order.
			place.Genome, place.Age, place.Tally = migrant.Genome, 0, migrant.Tally
		}
	}
}
