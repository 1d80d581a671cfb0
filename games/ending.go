package games

import (
	"iter"
	"math/bits"
)

// Ending is a set of positions with few pieces, for which a table can be made. Every move from one
// of them ends the game or leads to another, and two with the same planes have the same value.
type Ending[P any] struct {
	Pieces    int // the most that a position has
	Positions iter.Seq[P]
	// Covers reports whether a position with few enough pieces is among them. By default all are.
	Covers func(p P) bool
}

func (c *cursor[P]) Endings(visit func() bool) {
	if c.spec.Ending.Positions != nil {
		c.spec.Ending.Positions(func(p P) bool {
			c.begin(p)
			return visit()
		})
	}
}

// InEnding reports whether the position is one of those of the game's [Ending].
func (v View) InEnding() bool {
	pieces := 0
	for w := range v.batch.lanes.words {
		pieces += bits.OnesCount64(v.Word(w))
	}
	return pieces > 0 && pieces <= v.batch.game.endingPieces && v.batch.source.covered(v.index)
}

func (b *positions[P]) covered(i int) bool {
	covers := b.cursor.spec.Ending.Covers
	return covers == nil || covers(b.at(i))
}
