package genome

import (
	"cmp"
	"math"
	"slices"
)

// These mutations suit weights that are fitted. Those that add leave the output as it is, so that
// gradients decide whether the new part is of use. Those that remove take what has found no use.

// reshape changes the hidden nodes of a genome that has some.
func (b *Breeder) reshape(g *Genome) {
	const pruned = 3 // nodes, so that links can go about as fast as they come
	if len(b.Activation) > 1 && b.sometimes(b.ChangeActivation) {
		g.Nodes[1+b.rng.IntN(g.Hidden())].Activation = b.newActivation()
	}
	if b.Growth && b.Extend > 0 && len(g.Genes) < maxGenes {
		for range b.rng.IntN(b.Extend + 1) {
			b.extend(g)
		}
	}
	for n := 0; b.Prune > 0 && n < pruned; n++ {
		b.pruneLink(g)
	}
	if b.sometimes(b.PruneNode) {
		b.pruneNode(g)
	}
}

// randomHidden returns the ID of a hidden node, of which there must be one.
func (b *Breeder) randomHidden(g *Genome) int { return g.Nodes[1+b.rng.IntN(g.Hidden())].ID }

// inputsOf returns the genes by which a node reads inputs.
func (g *Genome) inputsOf(id int) (genes []int) {
	for i, gene := range g.Genes {
		if gene.To == id && gene.From < g.bias() && !gene.Disabled {
			genes = append(genes, i)
		}
	}
	return genes
}

// influence returns the sum of the sizes of the weights that lead out of a node.
func (g *Genome) influence(id int) (sum float64) {
	for _, gene := range g.Genes {
		if gene.From == id && !gene.Disabled {
			sum += math.Abs(float64(gene.Weight))
		}
	}
	return sum
}

// extend gives a hidden node links of weight 0 to inputs beside one that it reads.
func (b *Breeder) extend(g *Genome) {
	id := b.randomHidden(g)
	reads := g.inputsOf(id)
	if len(reads) == 0 {
		return
	}
	for _, from := range b.Beside(g.Genes[reads[b.rng.IntN(len(reads))]].From, b.rng) {
		if !g.joins(from, id) {
			b.link(g, from, id, 0)
		}
	}
}

// pruneLink removes a hidden node's weakest link from an input, if that has little effect on the output.
func (b *Breeder) pruneLink(g *Genome) {
	id := b.randomHidden(g)
	reads := g.inputsOf(id)
	if len(reads) < 2 {
		return
	}
	size := func(i int) float64 { return math.Abs(float64(g.Genes[i].Weight)) }
	weakest := slices.MinFunc(reads, func(i, j int) int { return cmp.Compare(size(i), size(j)) })
	if size(weakest)*g.influence(id) < b.Prune {
		g.Genes = slices.Delete(g.Genes, weakest, weakest+1)
	}
}

// pruneNode removes the least influential of a few hidden nodes.
func (b *Breeder) pruneNode(g *Genome) {
	const tournament = 5 // with fewer, a useful node would often go
	weakest := b.randomHidden(g)
	for range tournament - 1 {
		if other := b.randomHidden(g); g.influence(other) < g.influence(weakest) {
			weakest = other
		}
	}
	g.Genes = slices.DeleteFunc(g.Genes, func(gene Gene) bool { return gene.From == weakest })
	g.dropDeadEnds()
}
