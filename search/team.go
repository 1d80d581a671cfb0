package search

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// team is the threads of one search. All search the same tree on one table. As in ABDADA (Weill, 1996), each leaves
// to the last a move that another is searching, by when the table has its score. A nil team is one thread.
type team struct {
	helpers []*Searcher
	claims  [1 << claimBits]atomic.Uint64 // hashes of the moves that are being searched

	stop    context.CancelFunc
	working sync.WaitGroup
}

const (
	claimBits   = 12
	sharedDepth = 3 // below which a move is searched sooner than another thread could hear of it
)

// recruit sets the other threads to search as this one is about to.
func (s *Searcher) recruit(ctx context.Context, c games.Cursor, lines []Line, compares bool) *team {
	if s.options.Threads < 2 {
		return nil
	}
	if s.selective.team == nil {
		s.selective.team = &team{helpers: make([]*Searcher, s.options.Threads-1)}
		for i := range s.selective.team.helpers {
			s.selective.team.helpers[i] = New(s.evaluator, s.options, 0)
		}
	}
	t, rules, game := s.selective.team, c.Game(), c.Transcript()
	ctx, t.stop = context.WithCancel(ctx)
	for _, helper := range t.helpers {
		ownLines := slices.Clone(lines)
		helper.Margins, helper.Table, helper.selective.team = s.Margins, s.Table, t
		helper.options, helper.nodes, helper.began = s.options, 0, s.began
		t.working.Go(func() {
			own := rules.NewCursor() // made here, so that its small buffers share no cache line with another thread's
			if own.Replay(game) == nil {
				helper.iterate(ctx, own, ownLines, compares)
			}
		})
	}
	return t
}

// dismiss stops the helpers, and returns their nodes.
func (t *team) dismiss() (nodes int) {
	if t == nil {
		return 0
	}
	t.stop()
	t.working.Wait()
	for _, helper := range t.helpers {
		nodes += helper.nodes
	}
	return nodes
}

func (t *team) shares(depth int) bool { return t != nil && depth >= sharedDepth }

func (t *team) place(position uint64, m games.Move) (*atomic.Uint64, uint64) {
	hash := random.Mix(position, uint64(m))
	return &t.claims[hash>>(64-claimBits)], hash
}

func (t *team) isSearching(position uint64, m games.Move, depth int) bool {
	if !t.shares(depth) {
		return false
	}
	claim, hash := t.place(position, m)
	return claim.Load() == hash
}

func (t *team) claim(position uint64, m games.Move, depth int) {
	if t.shares(depth) {
		claim, hash := t.place(position, m)
		claim.Store(hash)
	}
}

func (t *team) release(position uint64, m games.Move, depth int) {
	if t.shares(depth) {
		claim, hash := t.place(position, m)
		claim.CompareAndSwap(hash, 0)
	}
}
