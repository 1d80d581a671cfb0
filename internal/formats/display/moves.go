package display

import (
	"cmp"
	"fmt"
	"math"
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

// Worth writes for people what a line is worth, given its value as the agent shows it.
func Worth(line search.Line, value float64, decimals int) string {
	const won = 1e9 // the value of a win, less its plies, which an endgame table also gives
	verb := [...]string{"loses", "draws", "wins"}[cmp.Compare(value, 0)+1]
	outcome, plies, _ := line.Score.Outcome()
	switch {
	case line.Certainty == search.Solved && line.Margin != nil && *line.Margin != 0:
		return fmt.Sprintf("%s by %d, solved", verb, max(*line.Margin, -*line.Margin))
	case line.Certainty == search.Solved:
		return verb + ", solved"
	case outcome != 0:
		return fmt.Sprintf("%s at ply %d", verb, plies)
	case math.Abs(value) > won-games.PlyLimit && math.Abs(value) <= won:
		return fmt.Sprintf("%s %.0f plies past the search, by the table", verb, won-math.Abs(value))
	case line.Certainty != search.Searched:
		return fmt.Sprintf("%s %+.*f", line.Certainty, decimals, value)
	}
	return fmt.Sprintf("%+.*f", decimals, value)
}
