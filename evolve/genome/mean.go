package genome

import "slices"

// total is the sum of one gene's weights, over the genomes that have it enabled.
type total struct {
	weight float64
	count  int
}

// totalsOf returns the total of each innovation.
func totalsOf(genomes []*Genome) map[int]total {
	totals := map[int]total{}
	for _, g := range genomes {
		for _, gene := range g.Genes {
			if !gene.Disabled {
				t := totals[gene.Innovation]
				totals[gene.Innovation] = total{t.weight + float64(gene.Weight), t.count + 1}
			}
		}
	}
	return totals
}

// Typical returns the place of the genome whose structure is most like the others'.
func Typical(genomes []*Genome) int { return typicalOf(genomes, totalsOf(genomes)) }

func typicalOf(genomes []*Genome, totals map[int]total) (typical int) {
	most := 0
	for i, g := range genomes {
		votes := 0 // for each of its genes, the genomes that have it less those that do not
		for _, gene := range g.Genes {
			if !gene.Disabled {
				votes += 2*totals[gene.Innovation].count - len(genomes)
			}
		}
		if i == 0 || votes > most {
			typical, most = i, votes
		}
	}
	return typical
}

// Mean returns the most typical of some genomes, with each weight at its mean over those that have
// that gene. Under noisy fitness all of them wander round the best weights, and the mean lies nearer.
func Mean(genomes []*Genome) *Genome {
	totals := totalsOf(genomes)
	mean := genomes[typicalOf(genomes, totals)].clone()
	for i, gene := range mean.Genes {
		if t := totals[gene.Innovation]; t.count > 0 {
			mean.Genes[i].Weight = float32(t.weight / float64(t.count))
		}
	}
	return mean
}

// Towards returns a successor's structure, with weights that lie a share of the way from g's to the
// successor's. A gene that g lacks sets out from 0.
func (g *Genome) Towards(successor *Genome, share float32) *Genome {
	moved := successor.clone()
	for i, gene := range moved.Genes {
		var from float32
		if j, matching := g.gene(gene.Innovation); matching && g.Genes[j].From == gene.From && g.Genes[j].To == gene.To {
			from = g.Genes[j].Weight
		}
		moved.Genes[i].Weight = from + float32(share*(gene.Weight-from))
	}
	return moved
}

func (g *Genome) clone() *Genome {
	return &Genome{g.Inputs, slices.Clone(g.Nodes), slices.Clone(g.Genes)}
}
