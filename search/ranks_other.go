//go:build !amd64 || purego

package search

import "github.com/spar/spar/internal/base/random"

func drawLots(ranks []rank, lots random.Stream)    { drawLotsGo(ranks, lots) }
func lower(ranks []rank, values []float32)         { lowerGo(ranks, values) }
func lowest(values []float32) int                  { return lowestGo(values) }
