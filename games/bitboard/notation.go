package bitboard

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spar/spar/games"
)

// Notation writes a position as a mark for each cell, a space and the side to move. First is X, Second
// is O, and an empty cell is a hyphen.
type Notation struct {
	Board   games.Board
	Neutral string // a capital letter for each kind of neutral piece
}

const sideMarks = "XO"

// Write takes the sets of First, of Second and of each neutral kind.
func (n Notation) Write(turn games.Side, sets ...Set) string {
	text := slices.Repeat([]byte("-"), len(n.Board.Cells))
	for i, set := range sets {
		for cell := range set.Cells() {
			text[cell] = (sideMarks + n.Neutral)[i]
		}
	}
	return string(append(text, ' ', sideMarks[turn]))
}

var otherMarks = strings.NewReplacer("*", "X", ".", "-", "/", "")

// Read undoes Write. It also takes either case, * for X, a dot for an empty cell, and spaces or slashes
// between the rows. It ignores all that follows ; or %, where collections of problems put the solution.
func (n Notation) Read(text string) (turn games.Side, sets []Set, err error) {
	text, _, _ = strings.Cut(strings.Replace(text, "%", ";", 1), ";")
	marks := []rune(otherMarks.Replace(strings.ToUpper(strings.Join(strings.Fields(text), ""))))
	known, cells := sideMarks+n.Neutral, len(n.Board.Cells)
	listed := strings.Join(strings.Split(known, ""), ", ") + " or -"
	if len(marks) != cells+1 {
		return 0, nil, fmt.Errorf("it has %d marks, not %d squares of %s and the side to move", len(marks), cells, listed)
	}
	sets = make([]Set, len(known))
	for cell, mark := range marks[:cells] {
		if i := strings.IndexRune(known, mark); i >= 0 {
			sets[i] = sets[i].Or(Of(cell))
		} else if mark != '-' {
			return 0, nil, fmt.Errorf("square %s holds %q, not %s", n.Name(cell), mark, listed)
		}
	}
	side := strings.IndexRune(sideMarks, marks[cells])
	if side < 0 {
		return 0, nil, fmt.Errorf("the side to move is %q, not X or O", marks[cells])
	}
	return games.Side(side), sets, nil
}

// Name returns what a cell is called.
func (n Notation) Name(cell int) string { return n.Board.Cells[cell].Name }

// cellName has no column x, which marks a capture.
var cellName = regexp.MustCompile(`[a-w]\d+`)

// ReadCells returns the cells that a move names, with any of -x/:() between them. It must name as many as an example does.
func (n Notation) ReadCells(text, example string) (cells []int, err error) {
	text = strings.ToLower(text)
	names := cellName.FindAllString(text, -1)
	between := cellName.ReplaceAllString(text, "")
	if len(names) != len(cellName.FindAllString(example, -1)) || strings.Trim(between, "-x/:()") != "" {
		return nil, errors.New("a move is written as in " + example)
	}
	for _, name := range names {
		cell := slices.IndexFunc(n.Board.Cells, func(c games.Cell) bool { return c.Name == name })
		if cell < 0 {
			return nil, fmt.Errorf("%.20s is off the board", name)
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

// Placer returns a Spec's Place for a game with one kind of piece, whose positions are written in a [Notation].
func Placer[P fmt.Stringer](parse func(string) (P, error)) func(P, int, games.Occupant) (P, bool) {
	return func(p P, cell int, at games.Occupant) (P, bool) {
		text := []byte(p.String())
		text[cell] = (sideMarks + "-")[at.Owner]
		changed, err := parse(string(text))
		return changed, err == nil
	}
}
