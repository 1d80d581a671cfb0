package evolve

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spar/spar/internal/base/random"
)

// relatedInputs returns the sets of inputs that a graft may read: the cells nearest to each cell, in all planes,
// and as many random sets of features.
func (r *run) relatedInputs() (sets [][]int) {
	cells, features := r.task.Game.Board().Cells, len(r.task.Inputs.Features)
	board, rng := r.inputs-features, rand.New(random.New(r.Seed, random.Weights))
	for i := range max(len(cells), 64) {
		if board > 0 && r.GraftCells > 0 {
			centre := cells[i%len(cells)]
			away := func(cell int) float64 { return math.Abs(cells[cell].X-centre.X) + math.Abs(cells[cell].Y-centre.Y) }
			nearest := rng.Perm(len(cells))
			slices.SortStableFunc(nearest, func(a, b int) int { return cmp.Compare(away(a), away(b)) })
			var set []int
			for _, cell := range nearest[:min(r.GraftCells, len(cells))] {
				for input := cell; input < board; input += len(cells) {
					set = append(set, input)
				}
			}
			sets = append(sets, set)
		}
		if features > 0 && r.GraftFeatures > 0 {
			set := rng.Perm(features)[:min(r.GraftFeatures, features)]
			for f := range set {
				set[f] += board
			}
			sets = append(sets, set)
		}
	}
	return sets
}
