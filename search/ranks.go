package search

import (
	"math"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/simd"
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

// lanes is how many items the assembly takes. It reads and writes that many, however few are in use.
const lanes = 16

func fitsLanes[T rank | float32](items []T) bool {
	return simd.Wide && uint(len(items)-1) < lanes && cap(items) >= lanes
}

// drawLots gives each move its first rank, from the next numbers of a stream.
func drawLots(ranks []rank, lots random.Stream) {
	if simd.Enabled && fitsLanes(ranks) {
		drawLotsAVX512((*int64)(&ranks[0]), uint64(lots))
	} else {
		drawLotsGo(ranks, lots)
	}
}

func drawLotsGo(ranks []rank, lots random.Stream) {
	for i := range ranks {
		ranks[i] = newRank(lots.Uint64(), i)
	}
}

// lower bounds each rank by the value in its place.
func lower(ranks []rank, values []float32) {
	if simd.Enabled && fitsLanes(ranks) && fitsLanes(values) {
		lowerAVX512((*int64)(&ranks[0]), &values[0])
	} else {
		lowerGo(ranks, values)
	}
}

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

// lowest returns the place of the first of the lowest values.
func lowest(values []float32) int {
	if simd.Enabled && fitsLanes(values) {
		return lowestAVX512(&values[0], len(values))
	}
	return lowestGo(values)
}

func lowestGo(values []float32) int {
	low := int64(math.MaxInt64)
	for i, value := range values {
		bits := int32(math.Float32bits(value))
		ordered := bits ^ int32(uint32(bits>>31)>>1) // an integer in the order of the floats
		low = min(low, int64(ordered)<<32|int64(i))
	}
	return int(int32(low))
}
