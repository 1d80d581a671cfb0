package othello

import (
	"context"
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// solver finds the final margin by principal variation search. Far from the end it orders moves by
// a shallow search, then by the replies that they leave, and in the last few squares by parity.
type solver struct {
	table []bounds
	nodes int

	ctx      context.Context
	progress func(nodes int)
	next     int // the nodes at which to look up again
	stopped  bool
}

// bounds is an entry of the table.
type bounds struct {
	mine, theirs      uint64
	low, high, square int8
}

const (
	widest = 64

	lastFew    = 6 // empty squares
	tabledFrom = 8
)

func empties(p Position) int { return bits.OnesCount64(^(p.mine | p.theirs)) }

func solve(ctx context.Context, p Position, progress func(nodes int)) (games.Solution, error) {
	s := &solver{ctx: ctx, progress: progress, table: make([]bounds, 1<<min(max(empties(p), 8), 22))}
	best, margin := games.Pass, 0
	if legal(p.mine, p.theirs) == 0 {
		margin = -s.search(p.theirs, p.mine, -widest, widest)
	} else {
		var square int
		margin, square = s.searchMoves(p.mine, p.theirs, legal(p.mine, p.theirs), -1, -widest, widest)
		best = games.Move(square)
	}
	if s.stopped {
		return games.Solution{Nodes: s.nodes}, ctx.Err()
	}
	return games.Solution{Outcome: min(max(margin, -1), 1), Margin: &margin, Best: best, Nodes: s.nodes}, nil
}

// finalMargin gives the empty squares to the winner.
func finalMargin(mine, theirs uint64) int {
	lead := bits.OnesCount64(mine) - bits.OnesCount64(theirs)
	return lead + min(max(lead, -1), 1)*bits.OnesCount64(^(mine|theirs))
}

// search returns the mover's margin, or a bound on it if that is outside the window.
func (s *solver) search(mine, theirs uint64, alpha, beta int) int {
	left := bits.OnesCount64(^(mine | theirs))
	if left <= lastFew {
		return s.finish(mine, theirs, oddQuarters(^(mine | theirs)), alpha, beta)
	}
	if s.nodes++; s.nodes >= s.next {
		s.progress(s.nodes)
		s.next = s.nodes + min(s.nodes/16, 1<<12) // often at first, so that a small limit is kept too
		s.stopped = s.ctx.Err() != nil
	}
	if s.stopped {
		return 0
	}
	if widest-2*bits.OnesCount64(theirs) <= alpha {
		if most := widest - 2*bits.OnesCount64(stable(theirs, mine)); most <= alpha {
			return most
		}
	}
	squares := legal(mine, theirs)
	if squares == 0 && legal(theirs, mine) == 0 {
		return finalMargin(mine, theirs)
	} else if squares == 0 {
		return -s.search(theirs, mine, -beta, -alpha)
	}
	if left < tabledFrom {
		margin, _ := s.searchMoves(mine, theirs, squares, -1, alpha, beta)
		return margin
	}

	slot, known := s.find(mine, theirs)
	if low, high := int(known.low), int(known.high); low >= beta || low == high {
		return low
	} else if high <= alpha {
		return high
	}
	margin, square := s.searchMoves(mine, theirs, squares, int(known.square), alpha, beta)
	if margin > alpha {
		known.low, known.square = int8(margin), int8(square)
	}
	if margin < beta {
		known.high = int8(margin)
	}
	*slot = known
	return margin
}

// find returns a position's bounds, and where to keep them: of two places, that with less work behind it.
func (s *solver) find(mine, theirs uint64) (*bounds, bounds) {
	i := int(random.Mix(random.Mix(0, mine), theirs)>>8) & (len(s.table) - 1)
	a, b := &s.table[i], &s.table[i^1]
	switch {
	case a.mine == mine && a.theirs == theirs:
		return a, *a
	case b.mine == mine && b.theirs == theirs:
		return b, *b
	case (bits.OnesCount64(a.mine|a.theirs)-1)&63 < (bits.OnesCount64(b.mine|b.theirs)-1)&63: // an unused one counts as full
		a = b
	}
	return a, bounds{mine, theirs, -widest, widest, -1}
}

// option is a move, with the position after it.
type option struct {
	mine, theirs  uint64
	square, merit int32
}

func (s *solver) searchMoves(mine, theirs, squares uint64, likeliest, alpha, beta int) (best, square int) {
	var room [34]option // the most moves that a position has
	options, left := room[:0], bits.OnesCount64(^(mine | theirs))
	for ; squares != 0; squares &= squares - 1 {
		disc := squares & -squares
		gained := disc | flips(mine, theirs, disc)
		o := option{theirs &^ gained, mine | gained, int32(bits.TrailingZeros64(disc)), 0}
		if left >= tabledFrom+4 {
			if _, known := s.find(o.mine, o.theirs); -int(known.high) >= beta {
				return -int(known.high), int(o.square)
			}
		}
		if int(o.square) == likeliest {
			o.merit = 1 << 20
		} else {
			o.merit = s.merit(o, left)
		}
		options = append(options, o)
	}
	best = -widest - 1
	for i := range options {
		for j := i + 1; j < len(options); j++ {
			if options[j].merit > options[i].merit {
				options[i], options[j] = options[j], options[i]
			}
		}
		o, margin := &options[i], alpha+1
		if i > 0 {
			margin = -s.search(o.mine, o.theirs, -alpha-1, -alpha)
		}
		if i == 0 || margin > alpha && margin < beta {
			margin = -s.search(o.mine, o.theirs, -beta, -margin+1)
		}
		if margin > best {
			best, square, alpha = margin, int(o.square), max(alpha, margin)
		}
		if best >= beta {
			break
		}
	}
	return best, square
}

// finish tries the empty squares in the odd quarters first, where the mover may also have the last word.
func (s *solver) finish(mine, theirs, odd uint64, alpha, beta int) int {
	s.nodes++
	empty := ^(mine | theirs)
	if empty&(empty-1) == 0 {
		return lastSquare(mine, theirs, empty)
	}
	squares, best := legal(mine, theirs), -widest
	if squares == 0 && legal(theirs, mine) == 0 {
		return finalMargin(mine, theirs)
	} else if squares == 0 {
		return -s.finish(theirs, mine, odd, -beta, -alpha)
	}
	for _, some := range [2]uint64{squares & odd, squares &^ odd} {
		for ; some != 0; some &= some - 1 {
			disc := some & -some
			gained := disc | flips(mine, theirs, disc)
			if best = max(best, -s.finish(theirs&^gained, mine|gained, odd^quarterOf(disc), -beta, -max(alpha, best))); best >= beta {
				return best
			}
		}
	}
	return best
}

func lastSquare(mine, theirs, disc uint64) int {
	if flipped := flips(mine, theirs, disc); flipped != 0 {
		return 2*bits.OnesCount64(mine|flipped|disc) - 64
	}
	if flipped := flips(theirs, mine, disc); flipped != 0 {
		return 2*bits.OnesCount64(mine&^flipped) - 64
	}
	return finalMargin(mine, theirs)
}

var quarters = [4]uint64{0x0f0f0f0f, 0xf0f0f0f0, 0x0f0f0f0f << 32, 0xf0f0f0f0 << 32}

func quarterOf(disc uint64) uint64 {
	square := bits.TrailingZeros64(disc)
	return quarters[square>>2&1|square>>4&2]
}

// oddQuarters returns the quarters of the board that have an odd number of some squares.
func oddQuarters(squares uint64) (odd uint64) {
	for _, quarter := range quarters {
		odd |= quarter * uint64(bits.OnesCount64(squares&quarter)&1)
	}
	return odd
}
