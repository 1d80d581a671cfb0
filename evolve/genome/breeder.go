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

// Founder returns a genome in which the bias and some of the inputs are linked to the output by random weights.
// It has hidden nodes only if the Variation asks for them.
func (b *Breeder) Founder(inputs int, linked []int) *Genome {
	g := &Genome{Inputs: inputs}
	g.Nodes = []Node{{g.output(), models.Tanh}}
	b.nextNode = max(b.nextNode, g.output()+1)
	for _, from := range append(slices.Clip(linked), g.bias()) {
		b.link(g, from, g.output(), b.newWeight())
	}
	switch b.Founders {
	case "fixed":
		b.addLayer(g, b.FounderNodes, 1)
	case "random":
		b.addLayer(g, 1+b.rng.IntN(b.FounderNodes), 0.5)
	}
	for n := 0; n < b.InitialGrafts && len(b.Related) > 0; n++ {
		b.graft(g)
	}
	return g
}

// addLayer gives a founder some hidden nodes, each of which reads each input with some chance. They have the same
// numbers in all founders, so that crossover can align them.
func (b *Breeder) addLayer(g *Genome, nodes int, chance float64) {
	b.nextNode = max(b.nextNode, g.output()+1+b.FounderNodes)
	for id := g.output() + 1; id <= g.output()+nodes; id++ {
		g.Nodes = append(g.Nodes, Node{id, b.newActivation()})
		for from := range g.Inputs {
			if b.rng.Happens(chance) {
				b.link(g, from, id, b.newWeight())
			}
		}
		b.link(g, g.bias(), id, b.newWeight())
		b.link(g, id, g.output(), b.newWeight())
	}
}

// Child returns a mutated copy of the fitter parent, which it may first have crossed with the other.
func (b *Breeder) Child(fitter, other *Genome) *Genome {
	child, _ := b.Mate(fitter, other)
	return child
}

// Mate is Child, and also reports whether the other parent had a part.
func (b *Breeder) Mate(fitter, other *Genome) (child *Genome, isCrossed bool) {
	child, isCrossed = fitter.clone(), b.rng.Happens(b.Crossover)
	if isCrossed {
		b.cross(child, other)
	}
	b.mutate(child)
	return child, isCrossed && other != fitter
}

func (b *Breeder) innovation(from, to int) int {
	innovation, known := b.innovations[[2]int{from, to}]
	if !known {
		innovation = b.nextInnovation
		b.innovations[[2]int{from, to}] = innovation
		b.nextInnovation++
	}
	return innovation
}

func (b *Breeder) link(g *Genome, from, to int, weight float32) {
	innovation := b.innovation(from, to)
	place, _ := g.gene(innovation)
	g.Genes = slices.Insert(g.Genes, place, Gene{Innovation: innovation, From: from, To: to, Weight: weight})
}

// Renumbered returns a genome from another population with the innovation numbers of this one.
func (b *Breeder) Renumbered(g *Genome) *Genome {
	renumbered := g.clone()
	for i, gene := range g.Genes {
		renumbered.Genes[i].Innovation = b.innovation(gene.From, gene.To)
	}
	slices.SortFunc(renumbered.Genes, func(x, y Gene) int { return x.Innovation - y.Innovation })
	return renumbered
}
