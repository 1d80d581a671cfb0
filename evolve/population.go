package evolve

import (
	"cmp"
	"math"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/internal/base/random"
)

// population is one island.
type population struct {
	Generation int
	Members    []member  // the best first
	Species    []species // under selection by species
	Threshold  float64   // likewise
}

// member is a genome with what its trials have shown.
type member struct {
	Genome  *neat.Genome
	Age     int       // the generations in which it has played
	Fitness []float64 // on each axis
	Tally   arena.Tally
	Species int
	Error   float64 // mean squared, on the positions that it last learned from
}

// selection is a way to choose who breeds and who survives.
type selection interface {
	// candidates is the number of genomes that play in a generation.
	candidates() int
	// breed returns the next generation's genomes: those that live on, and their children.
	breed(p *population, b *neat.Breeder, rng *random.Stream) []member
	// survive puts into next the members that it keeps, now that they have played.
	survive(next *population, played []member)
}

const bySpecies = "species"

func (s *Settings) selection() selection {
	if s.Selection == bySpecies {
		return speciesSelection{s}
	}
	return paretoSelection{places: s.Population, favour: s.Favour, capSizes: slices.Contains(s.Objectives, size)}
}

func (m member) after(v verdict, lifetime bool) member {
	m.Age++
	if lifetime {
		for i, mean := range m.Fitness {
			v.fitness[i] = mean + (v.fitness[i]-mean)/float64(m.Age)
		}
	}
	m.Fitness, m.Tally = v.fitness, m.Tally.Add(v.tally)
	return m
}

// likeliest returns the members that are surest to be strong: by the score over their lives, less
// its standard error at worst, so that a newborn's lucky games do not put it first. Members that play no games
// go by their first objective.
func likeliest(members []member, count int) []member {
	bound := func(m member) float64 {
		if m.Tally.Games == 0 {
			return m.Fitness[0]
		}
		return m.Tally.Score() - 0.5/math.Sqrt(float64(m.Tally.Games))
	}
	members = slices.Clone(members)
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(bound(b), bound(a)) })
	return members[:min(count, len(members))]
}

func genomes(members []member) []*neat.Genome {
	all := make([]*neat.Genome, len(members))
	for i, m := range members {
		all[i] = m.Genome
	}
	return all
}

// mate returns the child of two of some members, which come with the best first.
func mate(b *neat.Breeder, members []member, i, j int) member {
	return member{Genome: b.Child(members[min(i, j)].Genome, members[max(i, j)].Genome)}
}
