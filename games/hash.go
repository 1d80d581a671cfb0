package games

import (
	"hash/maphash"
	"math"

	"github.com/spar/spar/internal/chance"
)

var lockSeed = maphash.MakeSeed()

func (c *cursor[P]) Hash() (place, lock uint64) {
	p := c.top().position
	clear(c.planes)
	p.Planes(c.planes)
	place = uint64(p.Turn())
	for _, word := range c.planes {
		place = chance.Mix(place+1, word)
	}
	if len(c.planes) == 0 {
		place = Digest(c)
	}
	return chance.Mix(place, 0), maphash.Comparable(lockSeed, c.spec.Draws.Key(p))
}

// Digest returns a hash of what an evaluator sees of the current position. It is the same on every machine.
func Digest(c Cursor) uint64 {
	hash, view := uint64(c.Turn())+1, c.Here().At(0)
	for w := range c.Game().Words() {
		hash = chance.Mix(hash, view.Word(w))
	}
	for f := 0; c.Game().Words() == 0 && f < len(c.Game().features); f++ {
		hash = chance.Mix(hash, uint64(math.Float32bits(view.Feature(f))))
	}
	return hash
}
