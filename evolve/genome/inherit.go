package genome

import (
	"cmp"

	"github.com/spar/spar/models"
)

// Adam returns the optimiser that goes on from the genome's moments, for its [Genome.Graph].
func (g *Genome) Adam() models.Adam {
	const (
		settled = 100_000 // steps, after which Adam's correction of its bias is 1
		usual   = 1e-4    // a second moment that keeps a new weight's first steps as small as the others'
	)
	_, genes := g.express()
	adam := models.Adam{Steps: settled, First: make([]float32, len(genes)), Second: make([]float32, len(genes))}
	for w, i := range genes {
		var gene Gene
		if i != noGene {
			gene = g.Genes[i]
		}
		adam.First[w], adam.Second[w] = gene.First, cmp.Or(gene.Second, usual)
	}
	return adam
}

// Inheriting returns the genome with what its graph has learned: weights and moments, in the order of
// [models.Model.Weights].
func (g *Genome) Inheriting(weights []float32, adam models.Adam) *Genome {
	learned := g.clone()
	_, genes := g.express()
	for w, i := range genes {
		if i != noGene {
			gene := &learned.Genes[i]
			gene.Weight, gene.First, gene.Second = weights[w], adam.First[w], adam.Second[w]
		}
	}
	return learned
}

// ForFitting returns the genome with an output that can reach its targets, and with a gene for
// every node's bias, which could not be inherited otherwise.
func (b *Breeder) ForFitting(g *Genome, output models.Activation) *Genome {
	g = g.clone()
	g.Nodes[0].Activation = output
	hasBias := make([]bool, len(g.Nodes))
	for i := range g.Genes {
		if gene := &g.Genes[i]; gene.From == g.bias() {
			n, _ := g.node(gene.To)
			hasBias[n], gene.Disabled = true, false
		}
	}
	for n, node := range g.Nodes {
		if !hasBias[n] {
			b.link(g, g.bias(), node.ID, 0)
		}
	}
	return g
}
