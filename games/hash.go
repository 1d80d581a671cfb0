package games

import (
	"hash/maphash"
	"math"
	"math/bits"

	"github.com/spar/spar/internal/base/random"
)

var lockSeed = maphash.MakeSeed()

func (c *cursor[P]) Hash() (place, lock uint64) {
	p := c.top().position
	place = uint64(p.Turn())
	for _, word := range c.planesOf(p) {
		place = random.Mix(place+1, word)
	}
	if len(c.planes) == 0 {
		place = Digest(c)
	}
	return random.Mix(place, 0), maphash.Comparable(lockSeed, c.spec.Draws.Key(p))
}

// Digest returns a hash of what an evaluator sees of the current position. It is the same on every machine.
func Digest(c Cursor) uint64 {
	hash, view := uint64(c.Turn())+1, c.Here().At(0)
	for w := range c.Game().Words() {
		hash = random.Mix(hash, view.Word(w))
	}
	for f := 0; c.Game().Words() == 0 && f < len(c.Game().features); f++ {
		hash = random.Mix(hash, uint64(math.Float32bits(view.Feature(f))))
	}
	return hash
}

// SymmetricDigest returns a [Digest] that a position shares with its images under the board's symmetries.
func SymmetricDigest(c Cursor) (sum uint64) {
	game, view := c.Game(), c.Here().At(0)
	perPlane := game.Bit(1, 0) / 64
	for _, images := range game.Symmetries() {
		var hash uint64
		for w := range game.Words() {
			for word := view.Word(w); word != 0; word &= word - 1 {
				cell := w%perPlane*64 + bits.TrailingZeros64(word)
				hash += random.Mix(random.Mix(1, uint64(game.Bit(w/perPlane, images[cell]))), 0)
			}
		}
		sum += random.Mix(hash, 0)
	}
	if sum == 0 {
		return Digest(c)
	}
	return sum
}
