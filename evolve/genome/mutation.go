package genome

import (
	"math"
	"slices"

	"github.com/spar/spar/models"
)

// mutate changes a child's weights, and perhaps its structure.
func (b *Breeder) mutate(g *Genome) {
	if !b.sometimes(b.KeepWeights) {
		b.perturb(g)
	}
	if b.Growth {
		b.grow(g)
	}
	if b.rng.Happens(b.ToggleLink) && len(g.Genes) > 0 {
		gene := &g.Genes[b.rng.IntN(len(g.Genes))]
		gene.Disabled = !gene.Disabled
	}
	if b.rng.Happens(b.DeleteLink) && len(g.Genes) > 1 {
		b.deleteLink(g)
	}
	if g.Hidden() > 0 {
		b.reshape(g)
	}
}

// sometimes is true with some chance. With none it draws no random number, so a setting that is off changes no other.
func (b *Breeder) sometimes(chance float64) bool { return chance > 0 && b.rng.Happens(chance) }

func (b *Breeder) grow(g *Genome) {
	hasRoom := func() bool { return len(g.Nodes) < maxNodes && len(g.Genes) < maxGenes }
	if b.rng.Happens(b.AddLink) && len(g.Genes) < maxGenes {
		b.addLink(g)
	}
	if b.rng.Happens(b.AddNode) && hasRoom() {
		b.addNode(g)
	}
	if len(b.Related) > 0 && b.sometimes(b.Graft) && hasRoom() {
		b.graft(g)
	}
}

func (b *Breeder) perturb(g *Genome) {
	for i := range g.Genes {
		gene := &g.Genes[i]
		switch {
		case b.WeightBits > 0:
			gene.Weight = b.flipBits(gene.Weight, b.Perturb)
		case !b.rng.Happens(b.Perturb):
		case b.sometimes(b.ReplaceWeight):
			gene.Weight = b.newWeight()
		default:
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
	g.Nodes = slices.Insert(g.Nodes, place, Node{id, b.newActivation()})
	b.link(g, old.From, id, 1)
	b.link(g, id, old.To, old.Weight)
}

// graft adds a node that changes nothing until its weight of 0 is perturbed. A split link seldom
// gathers a second input before drift removes it, and only with several can a node say anything new.
func (b *Breeder) graft(g *Genome) {
	id := b.nextNode
	b.nextNode++
	g.Nodes = append(g.Nodes, Node{id, b.newActivation()})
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

func (b *Breeder) newActivation() models.Activation {
	if len(b.Activation) == 1 {
		return models.Activation(b.Activation[0])
	}
	return models.Activation(b.Activation[b.rng.IntN(len(b.Activation))])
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
