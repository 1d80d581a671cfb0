// Package gametest checks that a game keeps the promises that the rest of Spar relies on.
package gametest

import (
	"context"
	"fmt"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/chance"
)

// Check plays count random games from a seed, and returns the first promise that it sees broken.
func Check(ctx context.Context, game *games.Game, count int, seed uint64) error {
	if err := game.Err(); err != nil {
		return err
	}
	random, c := chance.New(seed), game.NewCursor()
	for range count {
		for c.Reset(); len(c.Moves()) > 0; c.Push(c.Moves()[random.IntN(len(c.Moves()))]) {
			if err := checkBatches(c, random); err != nil {
				return fmt.Errorf("after %v: %w", c.History(), err)
			}
		}
	}
	return ctx.Err()
}
