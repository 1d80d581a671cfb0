// Package endings makes tables of the result of every position in a game's [games.Ending], by
// retrograde analysis. They know no limit on a game's length, and no draw by repetition.
package endings

import (
	"math"
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

// Table holds a value for each position. Those with the same number of each piece share a block,
// in which the cells of the pieces are the digits of the index.
type Table struct {
	Blocks map[uint64]int // where each begins, by the planes of its pieces
	Values []value

	words, wordsPerPlane, cells int
}

// value is 0 for no position, 1 for a draw, and otherwise ±(2 + the plies to the end) for the mover.
type value int16

const drawn value = 1

func decided(outcome, plies int) value {
	if outcome == 0 {
		return drawn
	}
	return value(outcome * (2 + plies))
}

func (v value) result() (outcome, plies int) {
	if v == drawn {
		return 0, 0
	}
	return int(min(max(v, -1), 1)), int(max(v, -v)) - 2
}

func newTable(game *games.Game) *Table {
	return &Table{Blocks: map[uint64]int{}, words: game.Words(), wordsPerPlane: game.Bit(1, 0) / 64, cells: len(game.Board().Cells)}
}

// locate returns a position's block, its place in the block, and the block's size.
func (t *Table) locate(v games.View) (block uint64, place, size int) {
	size = 1
	for w := range t.words {
		for word := v.Word(w); word != 0; word &= word - 1 {
			plane, first := w, 0
			if t.wordsPerPlane > 1 {
				plane, first = w/t.wordsPerPlane, w%t.wordsPerPlane*64
			}
			block, place, size = block<<8|uint64(plane+1), place*t.cells+first+bits.TrailingZeros64(word), size*t.cells
		}
	}
	return block, place, size
}

// index returns -1 for a position that has no block.
func (t *Table) index(v games.View) int {
	block, place, _ := t.locate(v)
	if start, ok := t.Blocks[block]; ok && start+place < len(t.Values) {
		return start + place
	}
	return -1
}

// Probe returns the result for the side to move, and the plies to the end of a decided game.
func (t *Table) Probe(v games.View) (outcome, plies int, found bool) {
	if !v.InEnding() {
		return 0, 0, false
	}
	i := t.index(v)
	if i < 0 || t.Values[i] == 0 {
		return 0, 0, false
	}
	outcome, plies = t.Values[i].result()
	return outcome, plies, true
}

// Solve returns the soonest win or the latest loss in an unfinished position, judged by its children.
func (t *Table) Solve(c games.Cursor) (best games.Solution, found bool) {
	if !c.Here().At(0).InEnding() {
		return best, false
	}
	merit := func(s games.Solution) int { return s.Outcome * (1<<16 - s.Plies) }
	for i, m := range c.Moves() {
		mover := c.Turn()
		c.Push(m)
		outcome, plies, found := t.Probe(c.Here().At(0))
		if len(c.Moves()) == 0 {
			outcome, _ = c.Result().For(c.Turn())
			plies, found = 0, true
		}
		if c.Turn() != mover {
			outcome = -outcome
		}
		if c.Pop(); !found {
			return best, false
		}
		if s := (games.Solution{Outcome: outcome, Plies: outcome * outcome * (plies + 1), Best: m}); i == 0 || merit(s) > merit(best) {
			best = s
		}
	}
	return best, len(c.Moves()) > 0
}

// Over returns an evaluator that knows the table's positions, and asks another about the rest.
func (t *Table) Over(e search.Evaluator) search.Evaluator { return oracle{t, e} }

type oracle struct {
	table *Table
	rest  search.Evaluator
}

// won lies above the values that evaluators give, and below the searcher's limit.
const won = 900_000

func (o oracle) Evaluate(b *games.Batch, values []float32) {
	o.rest.Evaluate(b, values)
	for i := range b.Len() {
		if outcome, plies, found := o.table.Probe(b.At(i)); found {
			values[i] = float32(outcome * (won - plies))
		}
	}
}

// Display gives a known result as the searcher gives its own: a billion, less the plies.
func (o oracle) Display(v float32) float64 {
	if size := float64(max(v, -v)); size > won/2 {
		return math.Copysign(1e9-(won-size), float64(v))
	} else if displayer, ok := o.rest.(search.Displayer); ok {
		return displayer.Display(v)
	}
	return float64(v)
}
