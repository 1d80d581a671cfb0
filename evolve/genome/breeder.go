package genome

import (
	"slices"

	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
)

// A genome stops growing at these sizes, and a weight at this one.
const (
	maxNodes  = 1000
	maxGenes  = 100_000
	maxWeight = 1e6
)

// Breeder makes the children of one generation. It knows the innovations of the living, so the same
// new structure gets the same number wherever it arises, and it needs no other memory of the past.
type Breeder struct {
	Variation
	// Related holds the sets of inputs that a graft may read. With none there are no grafts.
	Related [][]int
	// Beside draws the inputs that lie beside one, for a node to extend to.
	Beside func(input int, rng *random.Stream) []int

	rng *random.Stream

	innovations              map[[2]int]int // of each link
	splits                   map[int]int    // the node that has split each innovation
	nextInnovation, nextNode int
}

// NewBreeder returns a breeder for descendants of the living, with random choices from a seed.
func NewBreeder(v Variation, living []*Genome, seed uint64) *Breeder {
	b := &Breeder{Variation: v, rng: random.New(seed), innovations: map[[2]int]int{}, splits: map[int]int{}}
	known := map[int]bool{}
	for _, g := range living {
		b.nextNode = max(b.nextNode, g.Nodes[len(g.Nodes)-1].ID+1)
		for _, gene := range g.Genes {
			if !known[gene.Innovation] {
				known[gene.Innovation] = true
				b.innovations[[2]int{gene.From, gene.To}] = gene.Innovation
				b.nextInnovation = max(b.nextInnovation, gene.Innovation+1)
			}
		}
	}
	return b
}

// Founder returns a genome with no hidden nodes, in which the bias and some of the inputs are linked
// to the output by random weights.
func (b *Breeder) Founder(inputs int, linked []int) *Genome {
	g := &Genome{Inputs: inputs}
	g.Nodes = []Node{{g.output(), models.Tanh}}
	b.nextNode = max(b.nextNode, g.output()+1)
	for _, from := range append(slices.Clip(linked), g.bias()) {
		b.link(g, from, g.output(), b.newWeight())
	}
	for n := 0; n < b.InitialGrafts && len(b.Related) > 0; n++ {
		b.graft(g)
	}
	return g
}

// Child returns a mutated copy of the fitter parent, which it may first have crossed with the other.
func (b *Breeder) Child(fitter, other *Genome) *Genome {
	child := fitter.clone()
	if b.rng.Happens(b.Crossover) {
		b.cross(child, other)
	}
	b.mutate(child)
	return child
}

func (b *Breeder) link(g *Genome, from, to int, weight float32) {
	innovation, known := b.innovations[[2]int{from, to}]
	if !known {
		innovation = b.nextInnovation
		b.innovations[[2]int{from, to}] = innovation
		b.nextInnovation++
	}
	place, _ := g.gene(innovation)
	g.Genes = slices.Insert(g.Genes, place, Gene{Innovation: innovation, From: from, To: to, Weight: weight})
}
