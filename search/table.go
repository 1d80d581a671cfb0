package search

import (
	"cmp"
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// Table is a transposition table. Its zero value is empty, and a search gives it a size.
type Table struct {
	slots   []slot
	clocked bool  // values depend on the plies that are left, so those are part of a position
	age     uint8 // counts the selective searches
}

// slot holds an entry without a lock, as Hyatt and Mann (2002) do. Its check is the position's lock xored with the
// rest, so one that two threads have each written a part of belongs to no position.
type slot struct{ check, bounds, rest atomic.Uint64 }

// entry is what a search found in a position.
type entry struct {
	lock      uint64
	slot      *slot
	low, high Score  // with wins counted from this position
	static    Score  // or unknown
	move      uint16 // the best one's place among the moves, counted from 1
	depth     uint8  // of the bounds, or 0 if there are none
	age       uint8
}

const (
	slotBytes  = 24
	tableDepth = 5 // shallower exact searches meet no position twice above their last two plies
)

// FillingDepth is the least depth at which a [Table] takes a megabyte, and so the least that a limit can bind.
const FillingDepth = 8

// open makes the table no larger than the search could fill. It keeps one of about that size.
func (t *Table) open(o Options, e Evaluator) {
	const perMicrosecond = 4 // the entries that a few moves make, for each microsecond of one
	most := cmp.Or(o.Table, DefaultTable) << 20 / slotBytes
	size := min(most, 1<<min(2*o.Depth, 30), 1024+cmp.Or(o.Nodes, 1<<30))
	if o.Kind() == Selective && o.Time > 0 {
		size = min(size, 1024+perMicrosecond*int(o.Time/time.Microsecond))
	}
	if t.slots == nil || o.Kind() == Selective && (2*len(t.slots) < size || len(t.slots) > most) {
		t.slots = make([]slot, size)
	}
	_, t.clocked = e.(Clocked)
}

// find returns the current position's entry, which is blank if it has none.
func (t *Table) find(c games.Cursor) entry {
	if t.slots == nil {
		return entry{static: unknown}
	}
	place, lock := c.Hash()
	if t.clocked {
		onClock, inGame := c.Here().At(0).PliesLeft()
		left := random.Mix(random.Mix(0, uint64(onClock)), uint64(inGame))
		place, lock = place^left, lock^left
	}
	index, _ := bits.Mul64(place, uint64(len(t.slots)))
	if e := t.slots[index].read(); e.lock == lock {
		return e
	}
	return entry{lock: lock, slot: &t.slots[index], static: unknown}
}

func (s *slot) read() entry {
	bounds, rest := s.bounds.Load(), s.rest.Load()
	return entry{
		lock: s.check.Load() ^ bounds ^ rest, slot: s,
		low: Score(bounds), high: Score(bounds >> 32),
		static: Score(rest), move: uint16(rest >> 32), depth: uint8(rest >> 48), age: uint8(rest >> 56),
	}
}

func (e entry) write() {
	bounds := uint64(uint32(e.low)) | uint64(uint32(e.high))<<32
	rest := uint64(uint32(e.static)) | uint64(e.move)<<32 | uint64(e.depth)<<48 | uint64(e.age)<<56
	e.slot.bounds.Store(bounds)
	e.slot.rest.Store(rest)
	e.slot.check.Store(e.lock ^ bounds ^ rest)
}

// settles returns the entry's score, if its bounds say all that a search in a window would.
func (e entry) settles(ply int, alpha, beta Score) (Score, bool) {
	low, high := e.low.later(ply), e.high.later(ply)
	if low >= beta || low == high {
		return low, true
	}
	return high, high <= alpha
}

// store brings an entry up to date with a search in a window. Without bounds it keeps only the move.
func (t *Table) store(e entry, best rank, depth, ply int, alpha, beta Score, withBounds bool) {
	if t.slots == nil {
		return
	}
	if int(e.depth) != depth || !withBounds {
		e.low, e.high, e.depth = -infinity, infinity, 0
	}
	score := best.score()
	if score > alpha {
		e.move = uint16(best.index() + 1)
	}
	if withBounds && score > alpha {
		e.low, e.depth = score.later(-ply), uint8(depth)
	}
	if withBounds && score < beta {
		e.high, e.depth = score.later(-ply), uint8(depth)
	}
	e.age = t.age
	e.write()
}

// guards reports whether an entry's slot has one from this move's search that took more work than a depth.
func (t *Table) guards(e entry, depth int) bool {
	if t.slots == nil {
		return false
	}
	holder := e.slot.read()
	return holder.age == t.age && int(holder.depth) > depth
}
