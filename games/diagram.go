package games

import (
	"fmt"
	"slices"
	"strings"
)

// Occupant is what stands on a cell.
type Occupant struct {
	Owner Side // Nobody on an empty cell
	Kind  int  // an index into the game's Pieces
}

// Occupants returns what stands on each cell of the board.
func Occupants(c Cursor) []Occupant {
	game, view := c.Game(), c.Here().At(0)
	kinds := len(game.pieces)
	occupants := make([]Occupant, len(game.board.Cells))
	for seen := range occupants {
		cell := seen
		if c.Turn() == Second {
			cell = game.board.Turned[seen]
		}
		occupants[cell].Owner = Nobody
		for plane := range 2 * kinds {
			if view.Has(plane, seen) {
				occupants[cell] = Occupant{Owner: c.Turn() ^ Side(plane/kinds), Kind: plane % kinds}
			}
		}
	}
	return occupants
}

// Diagram draws the position for a terminal, beside a key to the names of the cells. A game
// without a board is shown as its features.
func Diagram(c Cursor) string {
	return StyledDiagram(c, func(_ int, symbol string) string { return symbol })
}

// StyledDiagram is [Diagram], with what style makes of each cell's symbol.
func StyledDiagram(c Cursor, style func(cell int, symbol string) string) string {
	var text strings.Builder
	game := c.Game()
	if len(game.board.Cells) == 0 {
		for i, feature := range game.features {
			fmt.Fprintf(&text, "%s: %v\n", feature.Name, c.Here().At(0).Feature(i))
		}
		return text.String()
	}

	xs, ys := game.board.axes()
	width := 0
	for _, cell := range game.board.Cells {
		width = max(width, len(cell.Name))
	}
	occupants := Occupants(c)
	for _, y := range ys {
		symbols := slices.Repeat([]string{" "}, len(xs))
		names := slices.Repeat([]string{strings.Repeat(" ", width)}, len(xs))
		for i, cell := range game.board.Cells {
			if cell.Y != y {
				continue
			}
			x := slices.Index(xs, cell.X)
			symbols[x], names[x] = ".", fmt.Sprintf("%*s", width, cell.Name)
			if at := occupants[i]; at.Owner != Nobody {
				symbols[x] = string(game.pieces[at.Kind].Symbols[at.Owner])
			}
			symbols[x] = style(i, symbols[x])
		}
		row := strings.Join(symbols, " ") + "     " + strings.Join(names, " ")
		text.WriteString(strings.TrimRight(row, " ") + "\n")
	}
	return text.String()
}

// Verdict says how a finished game ended, such as "Black wins by 4."
func Verdict(c Cursor) string {
	result := c.Result()
	if result.Winner == Nobody {
		return "It is a draw."
	}
	text := c.Game().SideName(result.Winner) + " wins"
	if _, margin := result.For(result.Winner); margin > 0 {
		text += fmt.Sprint(" by ", margin)
	}
	return text + "."
}
