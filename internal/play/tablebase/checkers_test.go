package tablebase

import (
	"fmt"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

// checkCheckersClocks runs the clock down by kings' moves, since a position's text has none.
func checkCheckersClocks(t *testing.T, table *Table) {
	rng, changed := random.New(1), 0
	for _, text := range decidedSoon(checkers.Game, table, 7, 400) {
		const idle = 76 // of the clock's 80 plies
		c := checkers.Game.WithMaxPlies(idle + 4 + rng.IntN(4)).NewCursor()
		must.Do(c.Load(text))
		if !idleFor(c, rng, idle) {
			continue
		}
		changed += checkAgainstMinimax(t, table, c)
		checkPlay(t, table, c, minimax(c), 1+rng.IntN(5))
	}
	if changed < 10 {
		t.Errorf("the limits changed only %d results", changed)
	}
}

// idleFor moves a piece of each side to and fro, and reports whether that was legal.
func idleFor(c games.Cursor, rng *random.Stream, plies int) bool {
	for len(c.History()) < plies && len(c.Moves()) > 0 {
		played := len(c.History())
		if played < 2 {
			c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
			continue
		}
		last, earlier := c.History()[played-1], c.History()[played-2]
		c.Pop()
		c.Pop()
		cells := c.MoveCells(earlier)
		c.Push(earlier)
		c.Push(last)
		if c.PushLine(fmt.Sprintf("%d-%d", cells[1]+1, cells[0]+1)) != nil {
			return false
		}
	}
	return len(c.Moves()) > 0
}
