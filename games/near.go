package games

// Near returns the side whose pieces begin at the bottom of the layout, or in a game of counts whose goals lie there. It is
// Nobody unless the sides face each other. A picture for the other side is turned round.
func (g *Game) Near() Side {
	const apart = 0.5 // rows, below which the sides are mingled
	var sums, counts [3]float64
	add := func(side Side, cell int) {
		sums[side] += g.layout.Cells[cell].Y
		counts[side]++
	}
	start := g.NewCursor()
	for cell, at := range Occupants(start) {
		add(at.Owner, cell)
	}
	for side := First; start.Counts() != nil && side < Nobody; side++ {
		for _, cell := range g.layout.Goals[side] {
			add(side, cell)
		}
	}
	lower := sums[First]/counts[First] - sums[Second]/counts[Second] // NaN if a side has none
	switch {
	case lower > apart:
		return First
	case lower < -apart:
		return Second
	}
	return Nobody
}
