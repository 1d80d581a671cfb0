package pdn

import (
	"fmt"
	"slices"
)

// Prompt tells a person what to choose as a part of one of the legal routes.
func Prompt(legal []Route, part int) string {
	switch {
	case part == 0 && legal[0].Captures:
		return "You must capture: choose a marked piece."
	case part == 0:
		return "Choose a piece."
	case !legal[0].Captures:
		return "Choose where it goes."
	case part == 1:
		return "Choose where it lands."
	}
	return "The capture goes on: choose where it lands next."
}

// Refusal says why a piece of the mover's cannot go by some cells. Compulsion is the game's rule for captures, and
// steps its rule for other moves.
func Refusal(legal []Route, cells []int, compulsion error, steps string) string {
	beginsSo := func(r Route) bool { return slices.Equal(r.Cells[:min(len(r.Cells), len(cells))], cells) }
	if i := slices.IndexFunc(legal, beginsSo); i >= 0 { // a king has several ways to make one capture, and one is marked
		return fmt.Sprintf("that way is not marked: for the same capture, choose its last square, %d", legal[i].Ends().Cells[1]+1)
	}
	switch {
	case legal[0].Captures:
		return fmt.Sprintf("%v, as in %v", compulsion, legal[0])
	case len(cells) == 1:
		return ""
	}
	return steps
}
