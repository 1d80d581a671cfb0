package evolve

import (
	"cmp"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/gym"
)

// archipelago is all that a run knows between two generations. It never changes: advance makes the
// next one. Its exported fields are the checkpoint.
type archipelago struct {
	Generation int
	Games      int
	Islands    []*population
	Fame       []*neat.Genome // earlier leaders, the latest first
	Mean       *neat.Genome   // the running mean of the first island, under averaging
}

func (a *archipelago) members() (all []member) {
	for _, island := range a.Islands {
		all = append(all, island.Members...)
	}
	return all
}

// finalists returns the likeliest champions, the leader first.
func (a *archipelago) finalists(count int) []*neat.Genome {
	best := genomes(likeliest(a.members(), count))
	if a.Mean != nil {
		return append([]*neat.Genome{a.Mean}, best[:min(len(best), count-1)]...)
	}
	return best
}

// advance is one generation: breed, play, select, migrate. It also returns the tally of its games.
func (s *Settings) advance(a *archipelago, w world) (*archipelago, arena.Tally, error) {
	scheme, seed := s.selection(), random.Derive(s.Seed, random.Breeding, uint64(a.Generation))
	var crowd []member
	if a.Generation == 0 {
		for _, genome := range w.found(seed, s.Islands*scheme.crowd()) {
			crowd = append(crowd, member{Genome: genome})
		}
	}
	// All islands share one breeder, so that a migrant's innovation numbers mean the same in its new home.
	breeder, rng := neat.NewBreeder(s.Variation, genomes(a.members()), seed), random.New(seed, random.Sampling)
	breeder.Related = w.related
	for _, island := range a.Islands {
		crowd = append(crowd, scheme.breed(island, breeder, rng)...)
	}

	verdicts, err := w.try(a, genomes(crowd))
	if err != nil {
		return nil, arena.Tally{}, err
	}
	var tally arena.Tally
	for i, v := range verdicts {
		crowd[i], tally = crowd[i].after(v, s.Lifetime), tally.Add(v.tally)
	}

	next := &archipelago{Generation: a.Generation + 1, Games: a.Games + tally.Games, Fame: a.Fame}
	for played := range slices.Chunk(crowd, scheme.crowd()) {
		island := &population{Generation: next.Generation}
		if i := len(next.Islands); i < len(a.Islands) {
			island.Species, island.Threshold = a.Islands[i].Species, a.Islands[i].Threshold
		}
		scheme.survive(island, played)
		next.Islands = append(next.Islands, island)
	}
	if s.Islands > 1 && next.Generation%s.MigrateEvery == 0 {
		next.migrate(min(s.Migrants, s.Population/2))
	}
	if s.Averaging > 0 {
		mean := neat.Mean(genomes(next.Islands[0].Members))
		next.Mean = cmp.Or(a.Mean, mean).Towards(mean, 1/float32(min(s.Averaging, 1+a.Generation/6)))
	}
	next.Fame = gym.Induct(&s.Settings, next.Fame, next.Generation, next.finalists(1)[0])
	return next, tally, nil
}

// migrate has copies of each island's best take the places of the worst on the next, in a ring.
func (a *archipelago) migrate(count int) {
	for i, from := range a.Islands {
		to := a.Islands[(i+1)%len(a.Islands)].Members
		for m, migrant := range from.Members[:count] {
			place := &to[len(to)-count+m]
			// It takes over that member's standing until it has played, so the island stays in order.
			place.Genome, place.Age, place.Tally = migrant.Genome, 0, migrant.Tally
		}
	}
}
