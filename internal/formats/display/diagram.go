// Package display writes positions, moves and results for people and for other programs.
package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spar/spar/games"
)

// Diagram draws the position for a terminal, beside a key to the names of the cells. Style, unless nil,
// changes the symbol of each cell. A game without a board is shown as its features.
func Diagram(c games.Cursor, style func(cell int, symbol string) string) string {
	var text strings.Builder
	game := c.Game()
	if len(game.Board().Cells) == 0 {
		for i, feature := range game.Features() {
			fmt.Fprintf(&text, "%s: %v\n", feature.Name, c.Here().At(0).Feature(i))
		}
		return text.String()
	}

	xs, ys := game.Board().Axes()
	width := 0
	for _, cell := range game.Board().Cells {
		width = max(width, len(cell.Name))
	}
	occupants := games.Occupants(c)
	for _, y := range ys {
		symbols := slices.Repeat([]string{" "}, len(xs))
		names := slices.Repeat([]string{strings.Repeat(" ", width)}, len(xs))
		for i, cell := range game.Board().Cells {
			if cell.Y != y {
				continue
			}
			x := slices.Index(xs, cell.X)
			symbols[x], names[x] = ".", fmt.Sprintf("%*s", width, cell.Name)
			if at := occupants[i]; at.Owner != games.Nobody {
				symbols[x] = string(game.Pieces()[at.Kind].Symbols[at.Owner])
			}
			if style != nil {
				symbols[x] = style(i, symbols[x])
			}
		}
		row := strings.Join(symbols, " ") + "     " + strings.Join(names, " ")
		text.WriteString(strings.TrimRight(row, " ") + "\n")
	}
	return text.String()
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
