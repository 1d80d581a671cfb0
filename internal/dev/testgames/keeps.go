package testgames

import (
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/gametest"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

// Keeps fails a test unless a game passes [gametest.Check] with no warning.
func Keeps(t *testing.T, game *games.Game, count int) {
	t.Helper()
	if report := must.Get(gametest.Check(t.Context(), game, count, 1)); len(report.Warnings) > 0 {
		t.Errorf("%s: %q", game.Name(), report.Warnings)
	}
}

// Counts fails a test unless perft from a position, or from the start, gives some counts from depth 1.
func Counts(t *testing.T, game *games.Game, position string, counts ...uint64) {
	t.Helper()
	c := game.NewCursor()
	must.Do(c.Replay(games.Transcript{Start: position}))
	for i, want := range counts {
		if got := must.Get(c.Perft(t.Context(), i+1)); got != want {
			t.Errorf("%s %s: perft %d is %d, want %d", game.Name(), position, i+1, got, want)
		}
	}
}

// Follows holds a game against slow rules, along some random games. Given the text of a position, they
// return that of each position after one move.
func Follows(t *testing.T, game *games.Game, count int, slow func(position string) []string) {
	t.Helper()
	c, rng := game.NewCursor(), random.New(1)
	for range count {
		for c.Reset(); ; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
			var got []string
			for _, m := range c.Moves() {
				c.Push(m)
				got = append(got, c.Text())
				c.Pop()
			}
			if want := slow(c.Text()); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Fatalf("%s: %s leads to %.1000q, want %.1000q", game.Name(), c.Text(), got, want)
			}
			if len(got) == 0 {
				break
			}
		}
	}
}

// Marks is a square board in the text that most games have, for slow rules to work on.
type Marks struct {
	Size  int
	cells string
	Mover byte
}

// ReadMarks takes the text of a position.
func ReadMarks(position string) Marks {
	m := Marks{cells: position[:len(position)-2], Mover: position[len(position)-1]}
	for m.Size*m.Size < len(m.cells) {
		m.Size++
	}
	return m
}

// Opponent returns the mark of the side that is not to move.
func (m Marks) Opponent() byte { return 'X' + 'O' - m.Mover }

// At returns the mark of a cell, or 0 off the board.
func (m Marks) At(x, y int) byte {
	if min(x, y) < 0 || max(x, y) >= m.Size {
		return 0
	}
	return m.cells[y*m.Size+x]
}

// With returns the board with one mark changed.
func (m Marks) With(x, y int, mark byte) Marks {
	m.cells = m.cells[:y*m.Size+x] + string(mark) + m.cells[y*m.Size+x+1:]
	return m
}

// Find returns the column and row of each cell with a mark.
func (m Marks) Find(mark byte) (cells [][2]int) {
	for i := range len(m.cells) {
		if m.cells[i] == mark {
			cells = append(cells, [2]int{i % m.Size, i / m.Size})
		}
	}
	return cells
}

// Next returns the text of the board with the other side to move.
func (m Marks) Next() string { return m.cells + " " + string(m.Opponent()) }

// Compass holds the eight steps to a neighbouring cell.
var Compass = [][2]int{{0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, -1}, {-1, 1}, {1, 1}, {-1, -1}}
