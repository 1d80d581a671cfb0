package games

import (
	"context"
	"errors"
	"hash/maphash"
	"iter"
	"math"
	"math/bits"

	"github.com/spar/spar/internal/chance"
)

// Solution is the result of perfect play, for the side to move.
type Solution struct {
	Outcome int  // +1, 0 or -1 for a win, draw or loss
	Margin  *int // the widest lead that can be forced, if the solver says
	Plies   int  // to the end of a decided game, if the solver says
	Best    Move // in an unfinished game
	Nodes   int
}

// Solver is a game's own way to play to the end.
type Solver[P any] struct {
	// Solve is exact if no draw rule can apply. It calls progress now and then.
	Solve func(ctx context.Context, p P, progress func(nodes int)) (Solution, error)
	// Left returns the most moves, other than passes, that a game can go on for.
	Left func(p P) int
}

// Ending is a set of positions with few pieces, for which a table can be made. Every move from one
// of them ends the game or leads to another, and two with the same planes have the same value.
type Ending[P any] struct {
	Pieces    int // the most that a position has
	Positions iter.Seq[P]
	// Covers reports whether a position with few enough pieces is among them. By default all are.
	Covers func(p P) bool
}

var lockSeed = maphash.MakeSeed()

func (c *cursor[P]) Hash() (place, lock uint64) {
	p := c.top().position
	clear(c.planes)
	p.Planes(c.planes)
	place = uint64(p.Turn())
	for _, word := range c.planes {
		place = chance.Mix(place+1, word)
	}
	if len(c.planes) == 0 {
		place = Digest(c)
	}
	return chance.Mix(place, 0), maphash.Comparable(lockSeed, c.spec.Draws.Key(p))
}

func (c *cursor[P]) Timeless(plies int) bool {
	rules, clock := &c.spec.Draws, len(c.history)
	if rules.Clock != nil {
		if clock = rules.Clock(c.top().position); clock+plies >= rules.ClockLimit {
			return false
		}
	}
	return len(c.history)+plies < c.game.maxPlies && (rules.Repetitions == 0 || clock == 0)
}

func (c *cursor[P]) Captures(m Move) bool {
	return c.spec.Captures != nil && m != Pass && c.spec.Captures(c.top().position, m)
}

func (c *cursor[P]) Left() int {
	left := c.game.maxPlies - len(c.history)
	if c.spec.Solver.Left != nil {
		return min(left, c.spec.Solver.Left(c.top().position))
	}
	return left
}

func (c *cursor[P]) Solve(ctx context.Context, progress func(nodes int)) (Solution, error) {
	p, solver := c.top().position, c.spec.Solver
	if solver.Solve == nil || !c.Timeless(2*solver.Left(p)) {
		return Solution{}, errors.ErrUnsupported
	}
	return solver.Solve(ctx, p, progress)
}

func (c *cursor[P]) Endings(visit func() bool) {
	if c.spec.Ending.Positions != nil {
		c.spec.Ending.Positions(func(p P) bool {
			c.begin(p)
			return visit()
		})
	}
}

// InEnding reports whether the position is one of those of the game's [Ending].
func (v View) InEnding() bool {
	pieces := 0
	for w := range v.batch.lanes.words {
		pieces += bits.OnesCount64(v.Word(w))
	}
	return pieces > 0 && pieces <= v.batch.game.endingPieces && v.batch.source.covered(v.index)
}

func (b *positions[P]) covered(i int) bool {
	covers := b.cursor.spec.Ending.Covers
	return covers == nil || covers(b.at(i))
}

// Digest returns a hash of what an evaluator sees of the current position. It is the same on every machine.
func Digest(c Cursor) uint64 {
	hash, view := uint64(c.Turn())+1, c.Here().At(0)
	for w := range c.Game().Words() {
		hash = chance.Mix(hash, view.Word(w))
	}
	for f := 0; c.Game().Words() == 0 && f < len(c.Game().features); f++ {
		hash = chance.Mix(hash, uint64(math.Float32bits(view.Feature(f))))
	}
	return hash
}
