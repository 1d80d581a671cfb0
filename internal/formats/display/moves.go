package display

import (
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

// Retell calls each with the moves of the game so far, from some ply on, while the cursor stands before that move.
func Retell(c games.Cursor, from int, each func(games.Move)) {
	moves := slices.Clone(c.History()[from:])
	for range moves {
		c.Pop()
	}
	for _, m := range moves {
		each(m)
		c.Push(m)
	}
}

// History writes the moves of the game so far.
func History(c games.Cursor) (texts []string) {
	Retell(c, 0, func(m games.Move) { texts = append(texts, c.MoveText(m)) })
	return texts
}

// Line writes the moves of a line from the position that was searched.
func Line(c games.Cursor, l search.Line, write func(games.Cursor, games.Move) string) (texts []string) {
	for _, m := range append([]games.Move{l.Move}, l.Then...) {
		texts = append(texts, write(c, m))
		c.Push(m)
		defer c.Pop()
	}
	return texts
}
