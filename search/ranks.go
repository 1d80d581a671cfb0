package search

import (
	"math"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// A rank orders the moves of a position: by score, then by a lot that settles ties.
//
//	 63      32 31   13 12     1   0
//	|  score   |  lot  |  index | exact |
//
// Unless it is exact, the score is only an upper bound.
type rank int64

const exact rank = 1

// newRank returns the rank of a move that has no bound yet.
func newRank(lot uint64, index int) rank {
	return rank(infinity)<<32 | rank(lot>>45)<<13 | rank(index)<<1
}

func (r rank) with(s Score) rank { return rank(s)<<32 | r&math.MaxUint32 }
func (r rank) score() Score      { return Score(r >> 32) }
func (r rank) index() int        { return int(r>>1) & (games.MaxMoves - 1) }

// drawLotsGo gives each move its first rank, from the next numbers of a stream.
func drawLotsGo(ranks []rank, lots random.Stream) {
	for i := range ranks {
		ranks[i] = newRank(lots.Uint64(), i)
	}
}

// lowerGo bounds each rank by the value in its place.
func lowerGo(ranks []rank, values []float32) {
	for i, r := range ranks {
		ranks[i] = min(r, r.with(evaluated(values[i])))
	}
}

// highestBelow returns the highest rank below a ceiling, or the lowest number if there is none.
func highestBelow(ranks []rank, ceiling rank) rank {
	top := rank(math.MinInt64)
	for _, r := range ranks {
		if r >= ceiling {
			r = math.MinInt64
		}
		top = max(top, r)
	}
	return top
}

// lowestGo returns the place of the first of the lowest values.
func lowestGo(values []float32) int {
	low := int64(math.MaxInt64)
	for i, value := range values {
		bits := int32(math.Float32bits(value))
		ordered := bits ^ int32(uint32(bits>>31)>>1) // an integer in the order of the floats
		low = min(low, int64(ordered)<<32|int64(i))
	}
	return int(int32(low))
}
