package tablebase

import (
	"context"
	"errors"
	"fmt"

	"github.com/spar/spar/games"
)

// Progress hears how much of a table is made.
type Progress func(done, total int, note string)

const maxValues = 1 << 28

// link is a move as one of its ends sees it: the index of the other end, and two flags.
type link uint32

const (
	again  link = 1 << iota // the same side moves next
	resets                  // the clock starts afresh
	flags  = iota
)

func (l link) index() uint32        { return uint32(l >> flags) }
func (l link) to(index uint32) link { return link(index)<<flags | l&(again|resets) }

// builder links each position to those that lead to it.
type builder struct {
	*Table
	ctx      context.Context
	c        games.Cursor
	progress Progress
	total    int // positions

	starts  []uint32 // of each position's parents
	parents []link
	open    []uint16 // each position's moves that are not known to lose
	queue   []uint32 // decided positions, by their plies to the end
}

// Build makes a game's table.
func Build(ctx context.Context, game *games.Game, progress Progress) (*Table, error) {
	b := &builder{Table: newTable(game), ctx: ctx, c: game.WithoutDraws().NewCursor(), progress: progress}
	for _, step := range []func() error{b.list, b.link, b.spread, b.race} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return b.Table, nil
}

// each visits every position with its index, as one of three passes.
func (b *builder) each(pass int, visit func(i int) error) (err error) {
	done := 0
	b.c.Endings(func() bool {
		done++
		if done%(1<<14) == 0 {
			b.progress(pass*b.total+done, 3*b.total, "making the endgame table")
			err = b.ctx.Err()
		}
		if err == nil {
			err = visit(b.index(b.c.Here().At(0)))
		}
		return err == nil
	})
	return err
}

// list lays out the blocks.
func (b *builder) list() error {
	values := 0
	b.c.Endings(func() bool {
		if block, _, size := b.locate(b.c.Here().At(0)); values == 0 || b.Blocks[block] == 0 {
			b.Blocks[block], values = values+1, values+1+size // 0 is left for no block
		}
		b.total++
		return values <= maxValues && (b.total%(1<<14) != 0 || b.ctx.Err() == nil)
	})
	if values > maxValues {
		return fmt.Errorf("the table is past the limit of %d entries", maxValues)
	}
	b.Values, b.starts, b.open = make([]value, values), make([]uint32, values+1), make([]uint16, values)
	return b.ctx.Err()
}

// children calls unfinished with each child that is, and returns the best outcome of the others, or -2.
func (b *builder) children(unfinished func(move link)) (best int, err error) {
	children, mover := b.c.Children(), b.c.Turn()
	best, exceptions := -2, children.Exceptions()
	onClock, _ := b.c.Here().At(0).PliesLeft()
	for lane := range children.Len() {
		var move link
		if len(exceptions) > 0 && exceptions[0].Index == lane {
			e := exceptions[0]
			exceptions, move = exceptions[1:], again
			if e.Over {
				outcome, _ := e.Result.For(mover)
				best = max(best, outcome)
				continue
			}
		}
		child := b.index(children.At(lane))
		if child < 0 {
			return 0, errors.New("a move leads out of the game's Ending")
		}
		if left, _ := children.At(lane).PliesLeft(); left >= onClock {
			move |= resets
		}
		unfinished(move.to(uint32(child)))
	}
	return best, nil
}

// link counts each position's parents and then lists them. It queues those that one move decides.
func (b *builder) link() error {
	err := b.each(0, func(i int) error {
		b.Values[i] = drawn
		if len(b.c.Moves()) == 0 {
			outcome, _ := b.c.Result().For(b.c.Turn())
			b.Values[i] = decided(outcome, 0)
			return nil
		}
		best, err := b.children(func(move link) {
			b.starts[move.index()]++
			b.open[i]++
		})
		if best == 0 {
			b.open[i]++ // a draw is never closed
		} else if best == 1 || b.open[i] == 0 {
			b.Values[i], b.queue = decided(best, 1), append(b.queue, uint32(i))
		}
		return err
	})
	if err != nil {
		return err
	}
	for i := range b.Values {
		b.starts[i+1] += b.starts[i]
	}
	b.parents = make([]link, b.starts[len(b.Values)])
	return b.each(1, func(i int) (err error) {
		if len(b.c.Moves()) > 0 {
			_, err = b.children(func(move link) {
				child := move.index()
				b.starts[child]--
				b.parents[b.starts[child]] = move.to(uint32(i))
			})
		}
		return err
	})
}

func (b *builder) parentsOf(child uint32) []link { return b.parents[b.starts[child]:b.starts[child+1]] }

// spread works back from the decided positions: one move to a win is a win, and all moves to losses
// are a loss. What it never reaches is drawn.
func (b *builder) spread() error {
	for next := 0; next < len(b.queue); next++ {
		if next%(1<<16) == 0 {
			b.progress(2*b.total+next, 3*b.total, "making the endgame table")
			if b.ctx.Err() != nil {
				return b.ctx.Err()
			}
		}
		child := b.queue[next]
		outcome, plies := b.Values[child].result()
		for _, move := range b.parentsOf(child) {
			parent, result := move.index(), -outcome
			if move&again != 0 {
				result = outcome
			}
			b.open[parent]--
			if b.Values[parent] == drawn && (result > 0 || b.open[parent] == 0) {
				b.Values[parent], b.queue = decided(result, plies+1), append(b.queue, parent)
			}
		}
	}
	return nil
}
