package ladder

import (
	"math"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/portable"
)

// height returns how many doublings some playouts lie above the bottom of the ladder.
func height(playouts int) float64 { return portable.Log(float64(playouts)) / math.Ln2 }

func playoutsAt(height float64) float64 { return portable.Exp(float64(height * math.Ln2)) }

// curve is the agent's score against the height of a rung. It falls, and is given no other shape: MCTS gains
// little until it has a playout for each move and then gains quickly, so a logistic curve puts the half in the wrong place.
type curve []block

// block is the games of neighbouring rungs.
type block struct {
	arena.Tally
	heights float64 // summed over the games
}

func (b block) height() float64 { return b.heights / float64(b.Games) }

// fit is centred isotonic regression: it pools adjacent rungs until no block scores more than the one below it.
func fit(rungs []Rung) curve {
	var blocks curve
	for _, rung := range rungs {
		next := block{Tally: rung.Tally, heights: float64(height(rung.Playouts) * float64(rung.Games))}
		for len(blocks) > 0 && blocks[len(blocks)-1].Score() < next.Score() {
			below := blocks[len(blocks)-1]
			blocks = blocks[:len(blocks)-1]
			next = block{Tally: below.Add(next.Tally), heights: below.heights + next.heights}
		}
		blocks = append(blocks, next)
	}
	return blocks
}

// crossing returns the height at which the curve falls below a score. That is infinite if it lies beyond the rungs.
func (c curve) crossing(score float64) float64 {
	i := slices.IndexFunc(c, func(b block) bool { return b.Score() < score })
	switch i {
	case -1:
		return math.Inf(1)
	case 0:
		return math.Inf(-1)
	}
	lower, upper := c[i-1], c[i]
	share := (lower.Score() - score) / (lower.Score() - upper.Score())
	return lower.height() + float64(share*(upper.height()-lower.height()))
}
