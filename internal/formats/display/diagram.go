// Package display writes positions, moves and results for people and for other programs.
package display

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spar/spar/games"
)

// widest is the columns of a usual terminal.
const widest = 80

// Diagram draws the position for a terminal, beside a key to the names of the cells. Style, unless nil,
// changes the symbol of each cell. A game that is not laid out is shown as its features.
func Diagram(c games.Cursor, style func(cell int, symbol string) string) string {
	var text strings.Builder
	game, board := c.Game(), c.Game().Layout()
	if len(board.Cells) == 0 {
		for i, feature := range game.Features() {
			fmt.Fprintf(&text, "%s: %v\n", feature.Name, c.Here().At(0).Feature(i))
		}
		return text.String()
	}

	var names []string
	for _, cell := range board.Cells {
		names = append(names, cell.Name)
	}
	pieces, key := arrange(board, symbols(c), style), arrange(board, names, nil)
	if len(arrange(board, symbols(c), nil)[0])+len(key[0]) > widest {
		key = rowEnds(board)
	}
	for row := range pieces {
		text.WriteString(strings.TrimRight(pieces[row]+"     "+key[row], " ") + "\n")
	}
	return text.String()
}

// symbols returns what each cell shows.
func symbols(c games.Cursor) (all []string) {
	for _, count := range c.Counts() {
		all = append(all, strconv.Itoa(count))
	}
	for _, at := range games.Occupants(c) {
		switch {
		case at.IsEmpty():
			all = append(all, ".")
		case at.Neutral:
			all = append(all, string(c.Game().PieceOf(at).Symbols[games.First]))
		default:
			all = append(all, string(c.Game().PieceOf(at).Symbols[at.Owner]))
		}
	}
	return all
}

// arrange puts a text for each cell in its place, and returns the rows, which are equally wide.
func arrange(board games.Board, texts []string, style func(cell int, text string) string) (rows []string) {
	xs, ys := board.Axes()
	width, gap := 0, " "
	for _, text := range texts {
		width = max(width, utf8.RuneCountInString(text))
	}
	if board.Hexagonal { // every other column of a row is empty already
		gap = ""
	}
	for _, y := range ys {
		row := slices.Repeat([]string{strings.Repeat(" ", width)}, len(xs))
		for i, cell := range board.Cells {
			if cell.Y != y {
				continue
			}
			x := slices.Index(xs, cell.X)
			row[x] = fmt.Sprintf("%*s", width, texts[i])
			if style != nil {
				row[x] = style(i, row[x])
			}
		}
		rows = append(rows, strings.Join(row, gap))
	}
	return rows
}

// rowEnds names the first and the last cell of each row.
func rowEnds(board games.Board) (rows []string) {
	_, ys := board.Axes()
	for _, y := range ys {
		row := slices.DeleteFunc(slices.Clone(board.Cells), func(c games.Cell) bool { return c.Y != y })
		byX := func(a, b games.Cell) int { return cmp.Compare(a.X, b.X) }
		rows = append(rows, slices.MinFunc(row, byX).Name+" … "+slices.MaxFunc(row, byX).Name)
	}
	return rows
}

// Verdict says how a finished game ended, such as "Black wins by 4."
func Verdict(c games.Cursor) string {
	result := c.Result()
	if result.Winner == games.Nobody {
		return "It is a draw."
	}
	text := c.Game().SideName(result.Winner) + " wins"
	if _, margin := result.For(result.Winner); margin > 0 {
		text += fmt.Sprint(" by ", margin)
	}
	return text + "."
}
