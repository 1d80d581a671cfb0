//go:build !purego

package search

import (
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/simd"
)

// lanes is how many items the assembly takes. It reads and writes that many, however few are in use.
const lanes = 16

func fitsLanes[T rank | float32](items []T) bool {
	return simd.Wide && uint(len(items)-1) < lanes && cap(items) >= lanes
}

func drawLots(ranks []rank, lots random.Stream) {
	if !fitsLanes(ranks) {
		drawLotsGo(ranks, lots)
		return
	}
	drawLotsAVX512((*int64)(&ranks[0]), uint64(lots))
}

func lower(ranks []rank, values []float32) {
	if !fitsLanes(ranks) || !fitsLanes(values) {
		lowerGo(ranks, values)
		return
	}
	lowerAVX512((*int64)(&ranks[0]), &values[0])
}


func lowest(values []float32) int {
	if !fitsLanes(values) {
		return lowestGo(values)
	}
	return lowestAVX512(&values[0], len(values))
}
