package games

import (
	"cmp"
	"fmt"
	"slices"
)

// HowToPlay returns a few lines of rules for a newcomer.
func (g *Game) HowToPlay() string {
	return cmp.Or(g.howToPlay, g.sides[g.NewCursor().Turn()]+" moves first. The game does not describe its rules, but only legal moves are offered.")
}

func (c *cursor[P]) Prompt(part int) string {
	prompt := ""
	if c.spec.Prompt != nil {
		prompt = c.spec.Prompt(c.top().position, part)
	}
	switch {
	case MustPass(c):
		return "There is no move but to pass."
	case prompt != "":
		return prompt
	case c.spec.MoveCells == nil:
		return "Choose one of the buttons."
	case part == 0:
		return "Choose a marked place."
	}
	return "Choose a marked place to go on with the move."
}

func (c *cursor[P]) Refusal(cells []int) string {
	reason := ""
	if c.spec.Refusal != nil {
		reason = c.spec.Refusal(c.top().position, cells)
	}
	switch {
	case MustPass(c):
		return "the only move is to pass"
	case reason != "":
		return reason
	case c.spec.MoveCells == nil:
		return "the moves of this game are chosen by their names"
	}
	return plainRefusal(c, cells[0])
}

// plainRefusal says only what the legal moves show, of a move that begins at a cell.
func plainRefusal(c Cursor, first int) string {
	const usual = "no legal move begins that way"
	occupants, name := Occupants(c), c.Game().layout.Cells[first].Name
	var origins []int
	for _, m := range c.Moves() {
		cells := c.MoveCells(m)
		if len(occupants) == 0 || len(cells) == 0 || occupants[cells[0]].Owner != c.Turn() {
			return usual // not every move is that of a piece
		}
		origins = append(origins, cells[0])
	}
	switch {
	case occupants[first].Owner != c.Turn():
		return fmt.Sprintf("%s has no piece on %s", c.Game().SideName(c.Turn()), name)
	case !slices.Contains(origins, first):
		return fmt.Sprintf("the piece on %s has no legal move", name)
	}
	return usual
}

// Prompts returns a [Spec]'s Prompt for a game whose moves always have the same parts. The last prompt
// stands for any further ones.
func Prompts[P any](prompts ...string) func(P, int) string {
	return func(_ P, part int) string { return prompts[min(part, len(prompts)-1)] }
}
