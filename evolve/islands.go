package evolve

import (
	"slices"

	"github.com/spar/spar/evolve/genome"
)

// Island is a part of the population that breeds by itself.
type Island struct {
	Generation int
	Members    []Member  // the best first
	Species    []Species // under selection by species
	Threshold  float64   // likewise
}

// survivors returns the islands as they are once their candidates have played.
func (p *Population) survivors(candidates []Member) (islands []*Island) {
	for played := range slices.Chunk(candidates, p.selection().candidates()) {
		island := &Island{Generation: p.Generation}
		if i := len(islands); i < len(p.Islands) {
			island.Species, island.Threshold = p.Islands[i].Species, p.Islands[i].Threshold
		}
		p.selection().survive(island, played)
		islands = append(islands, island)
	}
	return islands
}

// migrate has copies of each island's best take the places of the worst on the next, in a ring.
func migrate(islands []*Island, count int) {
	for i, from := range islands {
		to := islands[(i+1)%len(islands)].Members
		host := genome.NewBreeder(genome.Variation{}, genomes(to), 0)
		for m, migrant := range from.Members[:count] {
			place := &to[len(to)-count+m]
			// It takes over that member's standing until it has played, so the island stays in order.
			place.ID, place.Genome, place.Age, place.Tally = migrant.ID, host.Renumbered(migrant.Genome), 0, migrant.Tally
		}
	}
}
