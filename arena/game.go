package arena

import (
	"context"
	"errors"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

var errIllegal = errors.New("a player chose an illegal move")

// PlayOut has First's and Second's players play from the cursor's position until the game is over, or
// until stop, which may be nil, holds of a position. After an error, the side to move is the one at fault.
func PlayOut(ctx context.Context, c games.Cursor, players [2]search.Player, stop func(games.Cursor) bool) error {
	for moves := c.Moves(); len(moves) > 0; moves = c.Moves() {
		if stop != nil && stop(c) {
			return nil
		}
		player := players[c.Turn()]
		move, err := player.Move(ctx, c)
		if err != nil {
			return err
		}
		_, trusted := player.(*search.Searcher)
		if !trusted && !slices.Contains(moves, move) {
			return errIllegal
		}
		c.Push(move)
	}
	return nil
}
