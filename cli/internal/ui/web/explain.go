package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/spar/spar/games"
)

type explanation struct {
	Reason string `json:"reason"`
}

// explain says why no legal move begins with the cells that were clicked.
func (*server) explain(_ *http.Request, asked request, c games.Cursor) (explanation, error) {
	cells := c.Game().Layout().Cells
	if len(asked.Cells) == 0 || slices.Min(asked.Cells) < 0 || slices.Max(asked.Cells) >= len(cells) || len(c.Moves()) == 0 {
		return explanation{}, errors.New("there are no such cells to play")
	}
	var clicked []string
	for _, cell := range asked.Cells {
		clicked = append(clicked, cells[cell].Name)
	}
	text := strings.Join(clicked, "-") + " cannot be played"
	if cause := causeOf(c, asked.Cells, clicked); cause != "" {
		text += ": " + cause
	}
	return explanation{text + "."}, nil
}

// causeOf returns what the game says of the move if it is typed, or "" if it cannot be typed that way.
func causeOf(c games.Cursor, cells []int, clicked []string) string {
	first := c.Moves()[0]
	usual, occupants := c.MoveCells(first), games.Occupants(c)
	isQuiet := func(m games.Move) bool { return !c.Captures(m) }
	switch {
	case games.MustPass(c):
		return "the only move is to pass"
	case len(occupants) == 0 || len(usual) == 0:
		return "it is not among the moves of " + c.Game().SideName(c.Turn())
	case len(usual) == 1 && c.MoveText(first) != c.Game().Layout().Cells[usual[0]].Name:
		return ""
	case len(usual) > 1 && occupants[cells[0]].Owner != c.Turn():
		return fmt.Sprintf("%s has no piece there", c.Game().SideName(c.Turn()))
	case len(usual) > 1 && len(cells) == 1 && !slices.ContainsFunc(c.Moves(), isQuiet):
		return "a capture is compulsory, such as " + c.MoveText(first)
	case len(usual) > 1 && len(cells) == 1:
		return "that piece has no legal move"
	}
	for len(clicked) < len(usual) && !c.Game().HasCaptures() { // the later parts of a move do not matter yet
		clicked = append(clicked, clicked[0])
	}
	_, err := c.ParseMove(strings.Join(clicked, "-"))
	if cause := errors.Unwrap(err); cause != nil {
		return cause.Error()
	}
	return ""
}
