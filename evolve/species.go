package evolve

import (
	"cmp"
	"math"
	"slices"

	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/internal/base/random"
)

// speciesSelection is classic NEAT: genomes compete within species, which share out the children.
type speciesSelection struct{ *Settings }

// species is a group of genomes that lie close to its representative.
type species struct {
	Representative *neat.Genome
	Record         float64 // the highest merit that it has had
	Improved       int     // the generation in which it set that
}

// merit is fitness as one number: the mean of the objectives.
func (m member) merit() (sum float64) {
	for _, value := range m.Fitness {
		sum += value
	}
	return sum / float64(len(m.Fitness))
}

func (s speciesSelection) candidates() int { return s.Population }

// survive keeps everyone, and sorts them into species. Each is then represented by its best member.
func (s speciesSelection) survive(next *population, played []member) {
	slices.SortStableFunc(played, func(a, b member) int { return cmp.Compare(b.merit(), a.merit()) })
	threshold := cmp.Or(next.Threshold, s.SpeciesThreshold)
	distance := neat.Compatibility{Excess: s.SpeciesExcess, Disjoint: s.SpeciesDisjoint, Weight: s.SpeciesWeight}.Distance
	known, living := slices.Clone(next.Species), map[int]int{}
	next.Members, next.Species = played, nil
	for i, m := range played {
		k := slices.IndexFunc(known, func(sp species) bool { return distance(m.Genome, sp.Representative) <= threshold })
		if k < 0 {
			k, known = len(known), append(known, species{Representative: m.Genome, Record: math.Inf(-1)})
		}
		if _, seen := living[k]; !seen {
			sp := species{m.Genome, known[k].Record, known[k].Improved}
			if m.merit() > sp.Record {
				sp.Record, sp.Improved = m.merit(), next.Generation
			}
			living[k], next.Species = len(next.Species), append(next.Species, sp)
		}
		played[i].Species = living[k]
	}
	if next.Threshold = threshold; s.SpeciesTarget > 0 {
		next.Threshold *= [...]float64{0.9, 1, 1.1}[1+cmp.Compare(len(next.Species), s.SpeciesTarget)]
	}
}

func (s speciesSelection) breed(p *population, b *neat.Breeder, rng *random.Stream) (candidates []member) {
	groups := make([][]member, len(p.Species))
	for _, m := range p.Members {
		groups[m.Species] = append(groups[m.Species], m)
	}
	for k, quota := range s.quotas(p, groups) {
		group := groups[k]
		if quota > 0 && (k == 0 || len(group) > 5) { // its champion lives on
			candidates, quota = append(candidates, group[0]), quota-1
		}
		parents := max(1, int(math.Ceil(s.SpeciesSurvival*float64(len(group)))))
		for range quota {
			candidates = append(candidates, mate(b, group, rng.IntN(parents), rng.IntN(parents)))
		}
	}
	return candidates
}

// quotas is fitness sharing: each member's merit above the worst is divided by the size of its
// species, whose sum decides its share of the places. A stagnant species gets none, unless it is
// the first, which holds the best genome.
func (s speciesSelection) quotas(p *population, groups [][]member) []int {
	worst := p.Members[len(p.Members)-1].merit()
	running, total := make([]float64, len(groups)), 0.0
	for k, group := range groups {
		if k == 0 || p.Generation-p.Species[k].Improved < s.SpeciesStagnation {
			for _, m := range group {
				total += (m.merit() - worst + 1e-9) / float64(len(group))
			}
		}
		running[k] = total
	}
	quotas, given := make([]int, len(groups)), 0
	for k := range quotas {
		quotas[k] = int(math.Ceil(running[k]/total*float64(s.Population))) - given
		given += quotas[k]
	}
	return quotas
}
