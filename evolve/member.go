package evolve

import (
	"cmp"
	"math"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/internal/base/random"
)

// Member is a genome with what its trials have shown.
type Member struct {
	ID      int // among the Births; 0 until it has survived a selection
	Genome  *genome.Genome
	Age     int       // the generations in which it has played
	Fitness []float64 // on each axis
	Tally   arena.Tally
	Species int
	Error   float64 // mean squared, on the positions that it last learned from, if it is fitted

	parent *Member // the fitter, until it has an ID
	mate   int     // the ID of the other, if that had a part
}

// selection is a way to choose who breeds and who survives.
type selection interface {
	// candidates is the number of genomes that play in a generation.
	candidates() int
	// breed returns the next generation's genomes: those that live on, and their children.
	breed(p *Island, b *genome.Breeder, rng *random.Stream) []Member
	// survive puts into next the members that it keeps, now that they have played.
	survive(next *Island, played []Member)
}

const bySpecies = "species"

func (s *Settings) selection() selection {
	if s.Selection == bySpecies {
		return speciesSelection{s}
	}
	return paretoSelection{places: s.Population, favour: s.Favour, capSizes: slices.Contains(s.Objectives, size)}
}

// after returns the member once it has had more trials.
func (m Member) after(fitness []float64, tally arena.Tally, lifetime bool) Member {
	m.Age++
	if lifetime {
		for i, mean := range m.Fitness {
			fitness[i] = mean + (fitness[i]-mean)/float64(m.Age)
		}
	}
	m.Fitness, m.Tally = fitness, m.Tally.Add(tally)
	return m
}

// likeliest returns the members that are surest to be strong: by the score over their lives, less
// its standard error at worst, so that a newborn's lucky games do not put it first. Members that play no games
// go by their first objective.
func likeliest(members []Member, count int) []Member {
	bound := func(m Member) float64 {
		if m.Tally.Games == 0 {
			return m.Fitness[0]
		}
		return m.Tally.Score() - 0.5/math.Sqrt(float64(m.Tally.Games))
	}
	members = slices.Clone(members)
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(bound(b), bound(a)) })
	return members[:min(count, len(members))]
}

func genomes(members []Member) []*genome.Genome {
	all := make([]*genome.Genome, len(members))
	for i, m := range members {
		all[i] = m.Genome
	}
	return all
}

// mate returns the child of two members.
func mate(b *genome.Breeder, fitter, other Member) Member {
	g, isCrossed := b.Mate(fitter.Genome, other.Genome)
	child := Member{Genome: g, parent: &fitter}
	if isCrossed {
		child.mate = other.ID
	}
	return child
}
