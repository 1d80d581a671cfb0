package evolve

import (
	"cmp"
	"math"
	"slices"

	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/internal/base/random"
)

// speciesSelection is the selection of the NEAT paper (Stanley and Miikkulainen, 2002, section 3.3).
// Genomes compete within species, so that a new structure has time to tune its weights.
type speciesSelection struct{ *Settings }

// Species is a group of genomes that lie close to its representative.
type Species struct {
	ID              int // from 1, in the order in which they arose
	Representative  *genome.Genome
	BestFitness     float64 // that a member has ever had
	LastImprovement int     // the generation in which that was reached
}

// meanFitness is fitness as one number: the mean of the objectives.
func (m Member) meanFitness() (sum float64) {
	for _, value := range m.Fitness {
		sum += value
	}
	return sum / float64(len(m.Fitness))
}

func (s speciesSelection) candidates() int { return s.Population }

// survive keeps everyone, and sorts them into species.
func (s speciesSelection) survive(next *Island, played []Member) {
	slices.SortStableFunc(played, func(a, b Member) int { return cmp.Compare(b.meanFitness(), a.meanFitness()) })
	threshold := cmp.Or(next.Threshold, s.SpeciesThreshold)
	next.Members = played
	next.Species = s.speciate(played, next.Species, threshold, next.Generation)
	next.Threshold = s.steer(threshold, len(next.Species))
}

// speciate puts each member, the best first, into the first species whose representative it is compatible with,
// or else into a new one. It returns the species that have members, each now represented by its best.
func (s speciesSelection) speciate(members []Member, previous []Species, threshold float64, generation int) (living []Species) {
	compatibility := genome.Compatibility{Excess: s.SpeciesExcess, Disjoint: s.SpeciesDisjoint, Weight: s.SpeciesWeight}
	known := slices.Clone(previous)
	places := map[int]int{} // among the living, of each known species that has a member
	for i, m := range members {
		k := slices.IndexFunc(known, func(species Species) bool {
			return !s.Speciate || compatibility.Distance(m.Genome, species.Representative) <= threshold
		})
		if k < 0 {
			k = len(known)
			known = append(known, Species{Representative: m.Genome, BestFitness: math.Inf(-1)})
		}
		if _, hasMember := places[k]; !hasMember {
			places[k] = len(living)
			living = append(living, known[k].ledBy(m, generation))
		}
		members[i].Species = places[k]
	}
	return living
}

// ledBy returns the species with its best member of a generation as its representative.
func (s Species) ledBy(champion Member, generation int) Species {
	s.Representative = champion.Genome
	if champion.meanFitness() > s.BestFitness {
		s.BestFitness, s.LastImprovement = champion.meanFitness(), generation
	}
	return s
}

// steer returns the next compatibility threshold. Too many species raise it, and too few lower it.
func (s speciesSelection) steer(threshold float64, species int) float64 {
	const step = 0.1 // which halves or doubles it in seven generations
	switch {
	case s.SpeciesTarget == 0 || species == s.SpeciesTarget:
		return threshold
	case species > s.SpeciesTarget:
		return threshold * (1 + step)
	}
	return threshold * (1 - step)
}

// breed replaces each species with the offspring of its best members.
func (s speciesSelection) breed(island *Island, b *genome.Breeder, rng *random.Stream) (candidates []Member) {
	const large = 5 // as in the paper: the champion of a species with more members is copied unchanged
	groups := make([][]Member, len(island.Species))
	for _, m := range island.Members {
		groups[m.Species] = append(groups[m.Species], m)
	}
	for k, offspring := range s.offspringCounts(island, groups) {
		group := groups[k]
		if offspring > 0 && (k == 0 || len(group) > large) {
			candidates = append(candidates, group[0])
			offspring--
		}
		parents := max(1, int(math.Ceil(s.SpeciesSurvival*float64(len(group)))))
		for range offspring {
			pair := []int{rng.IntN(parents), rng.IntN(parents)}
			fitter, other := group[slices.Min(pair)], group[slices.Max(pair)]
			if s.SpeciesMating > 0 && len(groups) > 1 && rng.Happens(s.SpeciesMating) {
				other = groups[(k+1+rng.IntN(len(groups)-1))%len(groups)][0]
			}
			if other.meanFitness() > fitter.meanFitness() {
				fitter, other = other, fitter
			}
			candidates = append(candidates, mate(b, fitter, other))
		}
	}
	return candidates
}

// offspringCounts is explicit fitness sharing. A member's adjusted fitness is its fitness above the worst, divided by the
// size of its species. Each species gets offspring in proportion to the sum of those. A stagnant species gets none,
// unless it is the first, which holds the best genome.
func (s speciesSelection) offspringCounts(island *Island, groups [][]Member) []int {
	const least = 1e-9 // fitness, so that equals get equal shares
	worst := island.Members[len(island.Members)-1].meanFitness()
	cumulative, total := make([]float64, len(groups)), 0.0
	for k, group := range groups {
		isStagnant := island.Generation-island.Species[k].LastImprovement >= s.SpeciesStagnation
		if k == 0 || !isStagnant {
			for _, m := range group {
				total += (m.meanFitness() - worst + least) / float64(len(group))
			}
		}
		cumulative[k] = total
	}
	counts, given := make([]int, len(groups)), 0
	for k := range counts {
		counts[k] = int(math.Ceil(cumulative[k]/total*float64(s.Population))) - given
		given += counts[k]
	}
	return counts
}
