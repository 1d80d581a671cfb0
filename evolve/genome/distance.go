package genome

import "math"

// Compatibility holds the coefficients c1, c2 and c3 of the compatibility distance.
type Compatibility struct{ Excess, Disjoint, Weight float64 }

// Distance returns c1·E + c2·D + c3·W for E excess genes, D disjoint ones, and a mean difference W
// between the weights of matching ones. As in Stanley's own program, the counts are not divided by
// the genome's size: with a hundred inputs that would hide every new node.
func (c Compatibility) Distance(a, b *Genome) float64 {
	var disjoint, matching, difference float64
	x, y := a.Genes, b.Genes
	for len(x) > 0 && len(y) > 0 {
		switch {
		case x[0].Innovation < y[0].Innovation:
			disjoint++
			x = x[1:]
		case x[0].Innovation > y[0].Innovation:
			disjoint++
			y = y[1:]
		default:
			difference += math.Abs(float64(x[0].Weight - y[0].Weight))
			matching++
			x, y = x[1:], y[1:]
		}
	}
	return float64(c.Excess*float64(len(x)+len(y))) + float64(c.Disjoint*disjoint) + c.Weight*difference/max(matching, 1)
}
