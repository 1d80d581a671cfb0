package search

import (
	"cmp"
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// table is the transposition table. Without entries it remembers nothing.
type table struct {
	entries []entry
	clocked bool // values depend on the plies that are left, so those are part of a position
}

// entry is what a search found in a position.
type entry struct {
	lock      uint64
	slot      uint32
	low, high Score  // with wins counted from this position
	move      uint16 // the best one's place among the moves, counted from 1
	depth     uint8  // of the bounds, or 0 if there are none
}

const (
	entryBytes = 24
	tableDepth = 5 // shallower searches meet no position twice above their last two plies
)

// open makes the table, no larger than the search could fill.
func (t *table) open(o Options) {
	if t.entries == nil {
		t.entries = make([]entry, min(cmp.Or(o.Table, DefaultTable)<<20/entryBytes, 1<<min(2*o.Depth, 30), 1024+cmp.Or(o.Nodes, 1<<30)))
	}
}

// find returns the current position's entry, which is blank if it has none.
func (t *table) find(c games.Cursor) entry {
	if t.entries == nil {
		return entry{}
	}
	place, lock := c.Hash()
	if t.clocked {
		onClock, inGame := c.Here().At(0).PliesLeft()
		left := random.Mix(random.Mix(0, uint64(onClock)), uint64(inGame))
		place, lock = place^left, lock^left
	}
	slot, _ := bits.Mul64(place, uint64(len(t.entries)))
	if e := t.entries[slot]; e.lock == lock {
		return e
	}
	return entry{lock: lock, slot: uint32(slot)}
}

func (e entry) bounds(depth, ply int) (low, high Score) {
	if int(e.depth) != depth {
		return -infinity, infinity
	}
	return e.low.later(ply), e.high.later(ply)
}

// store brings an entry up to date with a search in a window.
func (t *table) store(e entry, best rank, depth, ply int, alpha, beta Score, pathIndependent bool) {
	if t.entries == nil {
		return
	}
	if int(e.depth) != depth || !pathIndependent {
		e.low, e.high, e.depth = -infinity, infinity, 0
	}
	score := best.score()
	if score > alpha {
		e.move = uint16(best.index() + 1)
	}
	if pathIndependent && score > alpha {
		e.low, e.depth = score.later(-ply), uint8(depth)
	}
	if pathIndependent && score < beta {
		e.high, e.depth = score.later(-ply), uint8(depth)
	}
	t.entries[e.slot] = e
}
