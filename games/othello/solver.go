package othello

import (
	"context"
	"math"
	"math/bits"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/hugepage"
)

// solver asks only whether the mover can reach a margin, which is a search with a null window. It finds the final
// margin by several such questions, as MTD does (Plaat and others, 1996), and its table carries work between them.
type solver struct {
	table   []bounds
	options []options // for each number of empty squares past the last few
	nodes   int
	breadth int8 // the most moves that are tried in a position. With fewer than all, an answer is only likely.

	ctx      context.Context
	progress func(nodes int)
	next     int // the nodes at which to look up again
	stopped  bool
}

// bounds is an entry of the table.
type bounds struct {
	mine, theirs      uint64
	low, high, square int8
	breadth           int8 // of the search that found low and high
}

const (
	widest = 64

	tabledFrom = 9  // empty squares, below which a search takes less than a miss in the cache
	probedFrom = 11 // likewise, for looking up every child first
)

func empties(p Position) int { return bits.OnesCount64(^(p.mine | p.theirs)) }

// reach returns the empty squares from which the winner can usually be found in some time.
func reach(limit time.Duration) int {
	const (
		inAMillisecond = 15.7 // in two positions out of three
		growth         = 2.2  // of the time, for each square more
	)
	return int(inAMillisecond + math.Log(float64(limit)/float64(time.Millisecond))/math.Log(growth))
}

func newSolver(ctx context.Context, p Position, progress func(nodes int)) *solver {
	const largest = 20 // bits of the table, past which misses in the cache cost more than the entries save
	s := &solver{ctx: ctx, progress: progress, options: make([]options, max(empties(p)-lastFew, 1))}
	if empties(p) >= tabledFrom {
		s.table = hugepage.Make[bounds](1 << min(empties(p)-4, largest))
	}
	return s
}

func solve(ctx context.Context, p Position, progress func(nodes int)) (games.Solution, error) {
	solution, margin, err := newSolver(ctx, p, progress).broaden(p, -widest, widest)
	if err == nil {
		solution.Margin = &margin
	}
	return solution, err
}

func solveWinner(ctx context.Context, p Position, progress func(nodes int)) (games.Solution, error) {
	solution, _, err := newSolver(ctx, p, progress).broaden(p, -2, 2)
	return solution, err
}

// broaden is iterative broadening (Ginsberg and Harvey, 1992). Searches of the first few moves of each position are cheap.
// They leave good moves in the table, and a good guess of the margin.
func (s *solver) broaden(p Position, low, high int) (_ games.Solution, margin int, err error) {
	const (
		broadenedFrom = 16 // empty squares, below which the guesses cost more than they save
		narrowest     = 2  // moves, since one alone seldom finds the best
		broadest      = 4  // moves, past which a search costs nearly as much as a full one
	)
	if empties(p) >= broadenedFrom {
		for s.breadth = narrowest; s.breadth <= broadest; s.breadth++ {
			if _, margin, err = s.narrow(p, low, high, margin); err != nil {
				return games.Solution{Nodes: s.nodes}, 0, err
			}
		}
	}
	s.breadth = mostMoves
	return s.narrow(p, low, high, margin)
}

// narrow finds the margin, held between two even numbers, as margins are. It gallops from a guess until the margin
// is between two answers, and then halves what is left.
func (s *solver) narrow(p Position, low, high, guess int) (_ games.Solution, margin int, err error) {
	best := p.Moves(nil)[0]
	for target := max(guess, low+2); low < high; {
		reaches, move := s.root(p, target)
		if s.stopped {
			return games.Solution{Nodes: s.nodes}, 0, s.ctx.Err()
		}
		stride := max(2, max(target-guess, guess-target)/4*2)
		if reaches {
			low, best = target, move
		} else {
			high = target - 2
		}
		middle := low + (high-low)/4*2 + 2
		target = min(max(middle, target-stride), target+stride)
	}
	return games.Solution{Outcome: min(max(low, -1), 1), Best: best, Nodes: s.nodes}, low, nil
}

func (s *solver) root(p Position, target int) (reaches bool, move games.Move) {
	if legal(p.mine, p.theirs) == 0 {
		return !s.reaches(p.theirs, p.mine, legal(p.theirs, p.mine), 1-target), games.Pass
	}
	square := s.findMove(p.mine, p.theirs, s.likeliest(p), target)
	if square >= 0 && s.table != nil {
		slot, known := s.find(p.mine, p.theirs)
		known.square = int8(square)
		*slot = known
	}
	return square >= 0, games.Move(square)
}

func (s *solver) likeliest(p Position) int {
	if s.table == nil {
		return -1
	}
	_, known := s.find(p.mine, p.theirs)
	return int(known.square)
}

// reaches reports whether the mover, which has some legal squares, can end with a margin of at least target.
func (s *solver) reaches(mine, theirs, squares uint64, target int) bool {
	empty := ^(mine | theirs)
	left := bits.OnesCount64(empty)

	// Stability cut-off: the opponent keeps the discs that can never be flipped.
	const spare = 8 // discs, without which too few are stable to be worth counting
	hopeless := (widest-target)/2 + 1
	if bits.OnesCount64(theirs) >= hopeless+spare && bits.OnesCount64(stable(theirs, mine)) >= hopeless {
		return false
	}
	if left <= lastFew {
		reaches, nodes := finish(mine, theirs, oddQuarters(empty), target)
		s.nodes += nodes
		return reaches
	}
	s.nodes++
	if s.nodes >= s.next {
		s.poll()
	}
	switch {
	case s.stopped:
		return false
	case squares == 0 && legal(theirs, mine) == 0:
		return finalMargin(mine, theirs) >= target
	case squares == 0:
		return !s.reaches(theirs, mine, legal(theirs, mine), 1-target)
	case left < tabledFrom:
		return s.findMove(mine, theirs, -1, target) >= 0
	}

	slot, known := s.find(mine, theirs)
	if int(known.low) >= target || int(known.high) < target {
		return int(known.low) >= target
	}
	square := s.findMove(mine, theirs, int(known.square), target)
	if square >= 0 {
		known.low, known.square = int8((target+1)&^1), int8(square)
	} else {
		known.high = int8((target - 1) &^ 1)
	}
	*slot = known
	return square >= 0
}

func (s *solver) poll() {
	const most = 1 << 10 // nodes between two looks, which take some hundredths of a millisecond
	s.progress(s.nodes)
	s.next = s.nodes + min(s.nodes/16, most) // often at first, so that a small limit is kept too
	s.stopped = s.ctx.Err() != nil
}

func (s *solver) places(mine, theirs uint64) (a, b *bounds) {
	const odd, otherOdd = 0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9 // multipliers that scatter the bits
	high, low := bits.Mul64(mine^odd, theirs^otherOdd)
	i := int(high^low) & (len(s.table) - 1)
	return &s.table[i], &s.table[i^1]
}

// find returns a position's bounds, and where to keep them: of two places, that with less work behind it.
func (s *solver) find(mine, theirs uint64) (*bounds, bounds) {
	a, b := s.places(mine, theirs)
	switch {
	case a.mine == mine && a.theirs == theirs:
		return a, a.at(s.breadth)
	case b.mine == mine && b.theirs == theirs:
		return b, b.at(s.breadth)
	case (bits.OnesCount64(a.mine|a.theirs)-1)&63 < (bits.OnesCount64(b.mine|b.theirs)-1)&63: // an unused one counts as full
		a = b
	}
	return a, bounds{mine: mine, theirs: theirs, low: -widest, high: widest, square: -1, breadth: s.breadth}
}

// at returns what an entry tells a search of some breadth. Of a narrower search, that is only its move.
func (b bounds) at(breadth int8) bounds {
	if b.breadth < breadth {
		b.low, b.high, b.breadth = -widest, widest, breadth
	}
	return b
}

// findMove returns the square of a move that reaches the target, or -1. The mover has a move.
func (s *solver) findMove(mine, theirs uint64, likeliest, target int) int {
	empty := ^(mine | theirs)
	left := bits.OnesCount64(empty)
	o := &s.options[max(left-lastFew-1, 0)]
	o.list(mine, theirs)
	if left > tabledFrom {
		s.fetchEntries(o)
	}
	succeeds := func(i int) bool { return !s.reaches(o.planes[0][i], o.planes[1][i], o.replies[i], 1-target) }

	// Enhanced transposition cut-off: a child may be known to fail already.
	for i := 0; left >= probedFrom && i < o.count; i++ {
		if _, known := s.find(o.planes[0][i], o.planes[1][i]); -int(known.high) >= target {
			return int(o.squares[i])
		}
	}
	for i := 0; likeliest >= 0 && i < o.count; i++ {
		if int(o.squares[i]) == likeliest && succeeds(i) {
			return likeliest
		}
	}
	s.weigh(o, empty)
	for range min(o.count, int(s.breadth)) {
		if i := o.takeBest(); int(o.squares[i]) != likeliest && succeeds(i) {
			return int(o.squares[i])
		}
	}
	return -1
}
