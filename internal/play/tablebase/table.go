// Package tablebase makes tables of the result of every position in a game's [games.Ending], by
// retrograde analysis. [Table.Probe] gives it with no limit on moves, and [Table.Prove] under the game's draw rules.
package tablebase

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

	// In a game with a clock, Longest has for each value the place in Wins of the last of its list. Lists that begin
	// alike share those wins.
	Longest []uint32
	Wins    []win

	words, wordsPerPlane, cells, clockLimit int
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
	return &Table{
		Blocks:        map[uint64]int{},
		words:         game.Words(),
		wordsPerPlane: game.Bit(1, 0) / 64,
		cells:         len(game.Board().Cells),
		clockLimit:    game.NewCursor().ClockLimit(),
	}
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

// Probe returns the result for the side to move, and the plies to the end of a decided game, with no limit on moves.
func (t *Table) Probe(v games.View) (outcome, plies int, found bool) {
	whole := t.clockLimit == 0 || len(t.Longest) == len(t.Values)
	if !whole || !v.InEnding() {
		return 0, 0, false
	}
	i := t.index(v)
	if i < 0 || t.Values[i] == 0 {
		return 0, 0, false
	}
	outcome, plies = t.Values[i].result()
	return outcome, plies, true
}

// Over returns an evaluator that knows the table's positions under the game's clocks, and asks another about the rest.
func (t *Table) Over(e search.Evaluator) search.Evaluator { return oracle{t, e} }

type oracle struct {
	table *Table
	rest  search.Evaluator
}

// won lies above the values that evaluators give, and below the searcher's limit.
const won = 900_000

// ReadsClocks makes it [search.Clocked].
func (oracle) ReadsClocks() {}

func (o oracle) Evaluate(b *games.Batch, values []float32) {
	o.rest.Evaluate(b, values)
	for i := range b.Len() {
		if outcome, plies, found := o.table.judge(b.At(i)); found {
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
