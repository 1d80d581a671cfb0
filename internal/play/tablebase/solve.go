package tablebase

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spar/spar/games"
)

// Solve returns the soonest win or the latest loss in an unfinished position, judged by its children. It keeps to
// the clocks of the cursor's game, but sees a repetition only one ply ahead.
func (t *Table) Solve(c games.Cursor) (best games.Solution, found bool) {
	options := t.options(c)
	if len(options) == 0 {
		return best, false
	}
	return options[0], true
}

// options returns what each move leads to, the best first, or nothing if the table does not know.
func (t *Table) options(c games.Cursor) []games.Solution {
	if !c.Here().At(0).InEnding() {
		return nil
	}
	mover, options := c.Turn(), make([]games.Solution, len(c.Moves()))
	for i, m := range c.Moves() {
		c.Push(m)
		outcome, plies, found := t.judge(c.Here().At(0))
		if len(c.Moves()) == 0 {
			outcome, _ = c.Result().For(c.Turn())
			plies, found = 0, true
		}
		options[i] = before(c, mover, games.Solution{Outcome: outcome, Plies: plies})
		c.Pop()
		if !found {
			return nil
		}
	}
	slices.SortStableFunc(options, func(a, b games.Solution) int { return cmp.Compare(preference(b), preference(a)) })
	return options
}

// before turns the solution of the current position into that of the last move, for its mover.
func before(c games.Cursor, mover games.Side, s games.Solution) games.Solution {
	s.Best = c.History()[len(c.History())-1]
	if c.Turn() != mover {
		s.Outcome = -s.Outcome
	}
	if s.Outcome != 0 {
		s.Plies++
	}
	return s
}

// preference is highest for the soonest win, 0 for a draw, and lowest for the soonest loss.
func preference(s games.Solution) int { return s.Outcome * (1<<16 - s.Plies) }

// Prove is Solve under all the draw rules: it searches for a way round the positions that would be a repetition.
func (t *Table) Prove(ctx context.Context, c games.Cursor) (games.Solution, error) {
	best, found := t.Solve(c)
	if !found {
		return best, errors.New("the endgame table does not have it")
	}
	if len(c.History()) == 0 {
		return best, nil
	}
	// The shortest win meets no position twice. So only those of the game so far can draw it, and the result of a
	// position at some ply does not depend on the way there.
	thaw := c.FreezeRepetitions()
	defer thaw()
	p := prover{table: t, c: c, proved: map[visit]games.Solution{}}
	return p.prove(ctx), ctx.Err()
}

type prover struct {
	table  *Table
	c      games.Cursor
	proved map[visit]games.Solution
}

type visit struct {
	position uint64
	ply      int
}

// prove tries the moves in the table's order. A repetition can only move a result towards a draw, so the
// table bounds what the remaining moves are worth.
func (p *prover) prove(ctx context.Context) games.Solution {
	c, mover := p.c, p.c.Turn()
	_, lock := c.Hash()
	here := visit{position: lock, ply: len(c.History())}
	best, known := p.proved[here]
	if known || ctx.Err() != nil {
		return best
	}
	for i, option := range p.table.options(c) {
		if i > 0 && preference(best) >= max(preference(option), 0) {
			break
		}
		c.Push(option.Best)
		if option.Outcome != 0 && len(c.Moves()) > 0 && !c.PathIndependent(0) {
			option = before(c, mover, p.prove(ctx))
		}
		c.Pop()
		if i == 0 || preference(option) > preference(best) {
			best = option
		}
	}
	p.proved[here] = best
	return best
}
