package neat

import (
	"math"
	"slices"

	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
)

// Variation says how children differ from their parents. Each chance is for one child, unless it
// says otherwise.
type Variation struct {
	Crossover     float64 `toml:"crossover" range:"0 1" comment:"The chance that a child has two parents."`
	Blend         float64 `toml:"blend" needs:"crossover>0" range:"0 1" comment:"The chance that crossover averages matching genes, instead of picking each from one parent."`
	AddLink       float64 `toml:"add-link" range:"0 1" comment:"The chance of a new link."`
	DeleteLink    float64 `toml:"delete-link" range:"0 1" comment:"The chance of losing a link."`
	ToggleLink    float64 `toml:"toggle-link" range:"0 1" comment:"The chance that a link is disabled, or enabled again."`
	AddNode       float64 `toml:"add-node" range:"0 1" comment:"The chance that a link is split by a new node."`
	Graft         float64 `toml:"graft" needs:"graft-cells>0 or graft-features>0, graft-cells>0 or inputs!=board, graft-features>0 or inputs!=features" range:"0 1" comment:"The chance of a new node that reads several related inputs, and at first adds nothing to the output."`
	GraftWeight   float64 `toml:"graft-weight" needs:"graft>0 or initial-grafts>0" range:"0 100" comment:"Its links have weights that are uniform between this and its negative."`
	InitialGrafts int     `toml:"initial-grafts" needs:"no init, graft-cells>0 or graft-features>0" range:"0 500" comment:"The grafts that a founder has."`
	Extend        int     `toml:"extend" needs:"graft>0 or add-node>0 or initial-grafts>0 or init" range:"0 100" comment:"Up to this many hidden nodes gain links of weight 0, to a cell beside one that they read or to a feature."`
	Prune         float64 `toml:"prune" needs:"graft>0 or add-node>0 or initial-grafts>0 or init" range:"0 100" comment:"Three hidden nodes each lose their weakest link, if its weight times their own is below this."`
	PruneNode     float64 `toml:"prune-node" needs:"graft>0 or add-node>0 or initial-grafts>0 or init" range:"0 1" comment:"The chance that the weakest of five hidden nodes goes."`
	Perturb       float64 `toml:"perturb" needs:"perturb-size>0 or weight-bits>0" range:"0 1" comment:"The chance, for each weight, that normal noise is added to it."`
	PerturbSize   float64 `toml:"perturb-size" needs:"perturb>0, weight-bits=0" range:"0 100" comment:"The standard deviation of that noise."`
	InitialWeight float64 `toml:"initial-weight" needs:"no init or add-link>0 or weight-bits>0" range:"0 100" comment:"New links have weights that are uniform between this and its negative."`
	WeightBits    int     `toml:"weight-bits" range:"0 16" comment:"If not 0, a weight is that many bits for a level within the initial range, and perturb is the chance that each flips."`
	Activation    string  `toml:"activation" needs:"add-node>0 or graft>0 or initial-grafts>0" oneof:"relu tanh linear" comment:"The function of new hidden nodes: relu, tanh or linear."`
}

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
				known[gene.Innovation], b.innovations[[2]int{gene.From, gene.To}] = true, gene.Innovation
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
	b.perturb(child)
	if b.rng.Happens(b.AddLink) && len(child.Genes) < maxGenes {
		b.addLink(child)
	}
	if b.rng.Happens(b.AddNode) && len(child.Nodes) < maxNodes && len(child.Genes) < maxGenes {
		b.addNode(child)
	}
	if b.Graft > 0 && len(b.Related) > 0 && b.rng.Happens(b.Graft) && len(child.Nodes) < maxNodes && len(child.Genes) < maxGenes {
		b.graft(child)
	}
	if b.rng.Happens(b.ToggleLink) && len(child.Genes) > 0 {
		gene := &child.Genes[b.rng.IntN(len(child.Genes))]
		gene.Disabled = !gene.Disabled
	}
	if b.rng.Happens(b.DeleteLink) && len(child.Genes) > 1 {
		b.deleteLink(child)
	}
	if child.Hidden() > 0 {
		b.reshape(child)
	}
	return child
}

// cross aligns the genes by innovation number. Disjoint and excess genes come from the fitter parent
// alone, so the child has its structure, and no cycle.
func (b *Breeder) cross(child, other *Genome) {
	blend := b.rng.Happens(b.Blend)
	for i := range child.Genes {
		gene := &child.Genes[i]
		j, matching := other.gene(gene.Innovation)
		switch {
		case !matching:
		case blend:
			gene.Weight = float32((gene.Weight + other.Genes[j].Weight) / 2)
		case b.rng.Happens(0.5):
			*gene = other.Genes[j]
		}
	}
}

func (b *Breeder) perturb(g *Genome) {
	for i := range g.Genes {
		if gene := &g.Genes[i]; b.WeightBits > 0 {
			gene.Weight = b.flipBits(gene.Weight, b.Perturb)
		} else if b.rng.Happens(b.Perturb) {
			gene.Weight = min(max(gene.Weight+float32(b.rng.Normal(b.PerturbSize)), -maxWeight), maxWeight)
		}
	}
}

// addLink joins two nodes that are not yet joined. It gives up in a genome with few such pairs.
func (b *Breeder) addLink(g *Genome) {
	const tries = 20
	for range tries {
		from, to := b.rng.IntN(g.output()+g.Hidden()), g.Nodes[b.rng.IntN(len(g.Nodes))].ID
		if from >= g.output() {
			from = g.Nodes[1+from-g.output()].ID
		}
		if !g.joins(from, to) && (from <= g.bias() || !g.reaches(to, from, map[int]bool{})) {
			b.link(g, from, to, b.newWeight())
			return
		}
	}
}

// addNode disables a gene and puts a node in its place, with weight 1 in and the old weight out.
func (b *Breeder) addNode(g *Genome) {
	if len(g.Genes) == 0 {
		return
	}
	i := b.rng.IntN(len(g.Genes))
	old := g.Genes[i]
	if old.Disabled || old.From == g.bias() {
		return
	}
	g.Genes[i].Disabled = true
	id, known := b.splits[old.Innovation]
	if _, has := g.node(id); !known || has {
		id = b.nextNode
		b.splits[old.Innovation] = id
		b.nextNode++
	}
	place, _ := g.node(id)
	g.Nodes = slices.Insert(g.Nodes, place, Node{id, models.Activation(b.Activation)})
	b.link(g, old.From, id, 1)
	b.link(g, id, old.To, old.Weight)
}

// graft adds a node that changes nothing until its weight of 0 is perturbed. A split link seldom
// gathers a second input before drift removes it, and only with several can a node say anything new.
func (b *Breeder) graft(g *Genome) {
	id := b.nextNode
	b.nextNode++
	g.Nodes = append(g.Nodes, Node{id, models.Activation(b.Activation)})
	for _, from := range append(slices.Clip(b.Related[b.rng.IntN(len(b.Related))]), g.bias()) {
		b.link(g, from, id, float32(b.rng.Uniform(b.GraftWeight)))
	}
	b.link(g, id, g.output(), 0)
}

// deleteLink removes a gene, and then the hidden nodes that no longer lead anywhere.
func (b *Breeder) deleteLink(g *Genome) {
	i := b.rng.IntN(len(g.Genes))
	g.Genes = slices.Delete(g.Genes, i, i+1)
	g.dropDeadEnds()
}

func (b *Breeder) newWeight() float32 {
	if b.WeightBits > 0 {
		return b.flipBits(0, 0.5)
	}
	return float32(b.rng.Uniform(b.InitialWeight))
}

// flipBits takes a weight to its nearest level, and flips each bit of that with some chance.
func (b *Breeder) flipBits(weight float32, chance float64) float32 {
	zero := 1 << (b.WeightBits - 1)
	step := max(b.InitialWeight, 1e-6) / float64(zero)
	level := min(max(zero+int(math.Round(float64(weight)/step)), 0), 2*zero-1)
	for bit := range b.WeightBits {
		if b.rng.Happens(chance) {
			level ^= 1 << bit
		}
	}
	return float32(float64(level-zero) * step)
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
