package papers

import (
	"math"
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

const (
	chooserInputs = 15 // the last is a bias
	chooserHidden = 12
	// Its outputs are the king's nine steps, and the rook's moves to each file and rank as Black's king sees them.
	chooserOutputs = 9 + 2*15
)

// chooser is a network that ranks the moves of king and rook against king, with no search and no value of any position.
type chooser struct {
	Hidden [chooserHidden][chooserInputs]float32
	Output [chooserOutputs][chooserHidden + 1]float32
}

// puzzle is a position with two sets of outputs: its legal moves, and those that mate the soonest.
type puzzle struct {
	Inputs      [chooserInputs]int8 // in quarters
	Legal, Best uint64
}

func (j judge) puzzle(c games.Cursor, e judged) (p puzzle) {
	for axis, unit := range [2]int{1, 8} {
		king, rook, lone := e.king/unit%8, e.piece/unit%8, e.lone/unit%8
		for i, x := range [7]int{2*king - 7, 2*rook - 7, 2*lone - 7, king - lone, rook - lone, gap(king, lone), gap(rook, lone)} {
			p.Inputs[7*axis+i] = int8(x)
		}
	}
	p.Inputs[chooserInputs-1] = 4
	_ = c.Load(e.fen()) // it came from the table
	for _, m := range c.Moves() {
		from, to := c.MoveCells(m)[0], c.MoveCells(m)[1]
		var output int
		switch {
		case from == e.king:
			output = 4 + to%8 - from%8 + 3*(to/8-from/8)
		case from/8 == to/8:
			output = 9 + 7 + to%8 - e.lone%8
		default:
			output = 9 + 15 + 7 + to/8 - e.lone/8
		}
		p.Legal |= 1 << output
		c.Push(m)
		if outcome, plies, _ := j.Probe(c.Here().At(0)); outcome < 0 && plies == e.plies-1 {
			p.Best |= 1 << output
		}
		c.Pop()
	}
	return p
}

// solved returns the share of some puzzles in which its first choice is a best move.
func (n *chooser) solved(puzzles []puzzle) float64 {
	solved := uint64(0)
	for p := range puzzles {
		solved += puzzles[p].Best >> n.choose(&puzzles[p]) & 1
	}
	return float64(solved) / float64(len(puzzles))
}

// choose returns the legal move with the highest output.
func (n *chooser) choose(p *puzzle) (chosen int) {
	var inputs [chooserInputs]float32
	for i, quarters := range p.Inputs {
		inputs[i] = float32(quarters) / 4
	}
	hidden := [chooserHidden + 1]float32{chooserHidden: 1}
	for h := range n.Hidden {
		var sum float32
		for i, x := range &inputs {
			sum += float32(x * n.Hidden[h][i])
		}
		hidden[h] = max(sum, 0)
	}
	highest := float32(math.Inf(-1))
	for legal := p.Legal & (1<<chooserOutputs - 1); legal != 0; legal &= legal - 1 {
		output := bits.TrailingZeros64(legal)
		var sum float32
		for h, x := range &hidden {
			sum += float32(x * n.Output[output][h])
		}
		if sum > highest {
			chosen, highest = output, sum
		}
	}
	return chosen
}

// child takes each weight from either parent, and with some chance adds normal noise to it.
func (n *chooser) child(other *chooser, chance, deviation float64, rng *random.Stream) *chooser {
	c := new(chooser)
	mix := func(dst, a, b []float32) {
		lots := rng.Uint64()
		for i := range dst {
			parents := [2]float32{a[i], b[i]}
			dst[i] = parents[lots>>i&1]
			if rng.Happens(chance) {
				dst[i] += float32(rng.Normal(deviation))
			}
		}
	}
	for h := range c.Hidden {
		mix(c.Hidden[h][:], n.Hidden[h][:], other.Hidden[h][:])
	}
	for o := range c.Output {
		mix(c.Output[o][:], n.Output[o][:], other.Output[o][:])
	}
	return c
}
