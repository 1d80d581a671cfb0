package mmneat

import (
	"cmp"
	"context"
	"math"
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

// saturation is the sum from which the tanh of a double is exactly 1.
const saturation = 19.0625

// value is what a leaf is worth to a side, with that side's discs and the other's.
type value struct {
	sum        float32
	own, other uint64
}

func (v value) negated() value { return value{sum: -v.sum, own: v.other, other: v.own} }

var (
	highest = value{sum: float32(math.Inf(1))}
	lowest  = highest.negated()
	weights = othello.Game.Pieces()[0].Worth
)

// inDoubles is the weighted piece counter with the rounding of MM-NEAT's sum, which parts many exact ties.
func (v value) inDoubles() (sum float64) {
	for discs := v.own | v.other; discs != 0; discs &= discs - 1 {
		square := bits.TrailingZeros64(discs)
		weight := float64(weights[square]) / 100
		if v.own>>square&1 != 0 {
			sum += weight
		} else {
			sum -= weight
		}
	}
	return sum
}

// player searches as MM-NEAT does. It takes the value that alpha-beta returns for each move as exact, though
// for a worse move it is only a bound. A bound that equals the best value ties with it, and the second-best move
// is the one with the highest bound. A finished game is evaluated like any other position.
type player struct {
	evaluator  search.Evaluator
	depth      int
	secondBest float64
	ceiling    float32 // past which sums are all alike
	isCounter  bool    // the evaluator is wpc
	rng        *random.Stream

	sums   []float32
	values []value
}

func (p *player) compare(a, b value) int {
	if a.sum != b.sum || !p.isCounter {
		return cmp.Compare(a.sum, b.sum)
	}
	return cmp.Compare(a.inDoubles(), b.inDoubles())
}

func (p *player) higher(a, b value) value {
	if a.sum > b.sum || a.sum == b.sum && p.compare(a, b) >= 0 {
		return a
	}
	return b
}

func (p *player) Move(_ context.Context, c games.Cursor) (games.Move, error) {
	moves := c.Moves()
	if len(moves) == 1 {
		return moves[0], nil
	}
	alpha := lowest
	p.values = p.values[:0]
	for _, m := range moves {
		v := p.after(c, m, p.depth, alpha, highest)
		p.values = append(p.values, v)
		alpha = p.higher(alpha, v)
	}
	chosen := p.best()
	if p.rng.Happens(p.secondBest) {
		p.values[chosen] = lowest
		chosen = p.best()
	}
	return moves[chosen], nil
}

// best returns the place of the highest of the values, with ties drawn by lot.
func (p *player) best() (best int) {
	ties := 1
	for i := 1; i < len(p.values); i++ {
		switch p.compare(p.values[i], p.values[best]) {
		case 1:
			best, ties = i, 1
		case 0:
			ties++
			if p.rng.IntN(ties) == 0 {
				best = i
			}
		}
	}
	return best
}

// after returns the value of a move for the side that plays it.
func (p *player) after(c games.Cursor, m games.Move, depth int, alpha, beta value) value {
	c.Push(m)
	v := p.alphaBeta(c, depth-1, beta.negated(), alpha.negated())
	c.Pop()
	return v.negated()
}

// alphaBeta is fail-soft, and at least one ply deep.
func (p *player) alphaBeta(c games.Cursor, depth int, alpha, beta value) value {
	moves, best := c.Moves(), lowest
	if len(moves) == 0 {
		return p.leaf(p.evaluate(c.Here()), 0)
	}
	var leaves *games.Batch
	if depth == 1 {
		leaves = p.evaluate(c.Children())
	}
	for i, m := range moves {
		if depth == 1 {
			best = p.higher(best, p.leaf(leaves, i).negated())
		} else {
			best = p.higher(best, p.after(c, m, depth, p.higher(alpha, best), beta))
		}
		if best.sum > beta.sum || best.sum == beta.sum && p.compare(best, beta) >= 0 {
			break
		}
	}
	return best
}

func (p *player) evaluate(b *games.Batch) *games.Batch {
	if len(p.sums) < b.Stride() {
		p.sums = make([]float32, b.Stride())
	}
	p.evaluator.Evaluate(b, p.sums[:b.Stride()])
	return b
}

// leaf returns the value of a position in the batch that was last evaluated.
func (p *player) leaf(b *games.Batch, i int) value {
	v := value{sum: p.sums[i], own: b.At(i).Word(0), other: b.At(i).Word(1)}
	if v.sum > p.ceiling {
		v.sum = p.ceiling
	} else if v.sum < -p.ceiling {
		v.sum = -p.ceiling
	}
	return v
}
