package genome

// cross aligns the genes by innovation number. Disjoint and excess genes come from the fitter parent
// alone, so the child has its structure, and no cycle.
func (b *Breeder) cross(child, other *Genome) {
	blend := b.rng.Happens(b.Blend)
	for i := range child.Genes {
		gene := &child.Genes[i]
		j, matching := other.gene(gene.Innovation)
		wasDisabled := gene.Disabled || matching && other.Genes[j].Disabled
		switch {
		case !matching:
		case blend:
			gene.Weight = float32((gene.Weight + other.Genes[j].Weight) / 2)
		case b.rng.Happens(0.5):
			*gene = other.Genes[j]
		}
		if wasDisabled && b.InheritDisabled > 0 {
			gene.Disabled = b.rng.Happens(b.InheritDisabled)
		}
	}
}
