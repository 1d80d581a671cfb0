// Package shape knows a position in any of its mirror images.
package shape

import (
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/chance"
)

// Of returns a [games.Digest] that a position shares with its images under the board's symmetries.
func Of(c games.Cursor) (sum uint64) {
	game, view := c.Game(), c.Here().At(0)
	perPlane := game.Bit(1, 0) / 64
	for _, images := range game.Symmetries() {
		var hash uint64
		for w := range game.Words() {
			for word := view.Word(w); word != 0; word &= word - 1 {
				cell := w%perPlane*64 + bits.TrailingZeros64(word)
				hash += chance.Mix(chance.Mix(1, uint64(game.Bit(w/perPlane, images[cell]))), 0)
			}
		}
		sum += chance.Mix(hash, 0)
	}
	if sum == 0 {
		return games.Digest(c)
	}
	return sum
}
