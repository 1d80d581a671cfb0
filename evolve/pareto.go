package evolve

import (
	"slices"

	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/evolve/nsga2"
	"github.com/spar/spar/internal/base/random"
)

// paretoSelection is NSGA-II: parents and as many children compete for the parents' places.
type paretoSelection struct {
	places int
	favour float64
	// Where size is an objective, copies of the smallest genome dominate every newcomer that has yet
	// to make use of a new link, and fill the population. So one size may take only a tenth of it.
	capSizes bool
}

func (s paretoSelection) candidates() int { return 2 * s.places }

func (s paretoSelection) breed(p *Island, b *genome.Breeder, rng *random.Stream) []Member {
	tournament := func() int { return min(rng.IntN(len(p.Members)), rng.IntN(len(p.Members))) }
	candidates := slices.Clone(p.Members)
	best := 0
	for i, m := range p.Members {
		if m.Fitness[0] > p.Members[best].Fitness[0] {
			best = i
		}
	}
	for len(candidates) < s.candidates() {
		if s.favour > 0 && rng.Happens(s.favour) {
			candidates = append(candidates, mate(b, p.Members[best], p.Members[best]))
			continue
		}
		i, j := tournament(), tournament()
		candidates = append(candidates, mate(b, p.Members[min(i, j)], p.Members[max(i, j)]))
	}
	return candidates
}

func (s paretoSelection) survive(next *Island, played []Member) {
	slices.Reverse(played) // so that a child wins a tie, and neutral changes can spread
	var surplus []Member
	sizes := map[int]int{}
	for _, i := range nsga2.Order(fitnesses(played)) {
		size := played[i].Genome.Size()
		sizes[size]++
		if s.capSizes && sizes[size] > max(1, s.places/10) {
			surplus = append(surplus, played[i])
		} else {
			next.Members = append(next.Members, played[i])
		}
	}
	next.Members = append(next.Members, surplus...)[:s.places]
}

func fitnesses(members []Member) [][]float64 {
	points := make([][]float64, len(members))
	for i, m := range members {
		points[i] = m.Fitness
	}
	return points
}

// nondominated returns the first front, the smallest first, with one member for each point on it.
func nondominated(members []Member) (front []Member) {
	for _, i := range nsga2.Fronts(fitnesses(members))[0] {
		isTwin := func(other Member) bool { return slices.Equal(other.Fitness, members[i].Fitness) }
		if !slices.ContainsFunc(front, isTwin) {
			front = append(front, members[i])
		}
	}
	slices.SortStableFunc(front, func(a, b Member) int { return a.Genome.Size() - b.Genome.Size() })
	return front
}
