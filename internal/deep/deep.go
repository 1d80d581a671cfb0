// Package deep reaches the parts of a cursor that serve deep search alone.
package deep

import (
	"context"

	"github.com/spar/spar/games"
)

// Cursor is what every [games.Cursor] can do besides.
type Cursor interface {
	// Hash returns two hashes of the current position. Place is the same in every process. Lock is
	// not, but it differs for any two positions that the Draws' Key tells apart.
	Hash() (place, lock uint64)
	// Timeless reports that within some plies no draw can depend on how the position was reached.
	Timeless(plies int) bool
	// ClockLimit returns the limit that the game's rules set on its clock, even [games.Game.WithoutDraws], or 0.
	ClockLimit() int
	// FreezeRepetitions counts only the positions so far towards a repetition, until thaw is called.
	FreezeRepetitions() (thaw func())
	// Solve calls the game's [games.Solver] on an unfinished position, or returns [errors.ErrUnsupported].
	Solve(ctx context.Context, progress func(nodes int)) (games.Solution, error)
	// Endings begins a game at each position of the game's [games.Ending], until visit returns false.
	Endings(visit func() bool)
}

// Clocked is an evaluator whose values depend on [games.View.PliesLeft].
type Clocked interface{ ReadsClocks() }

// Of returns those parts of a cursor.
func Of(c games.Cursor) Cursor {
	parts, _ := c.(Cursor) // only package games makes cursors
	return parts
}
