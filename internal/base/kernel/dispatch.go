package kernel

import (
	"unsafe"

	"github.com/spar/spar/internal/base/simd"
)

// bytesOf points at a slice that may be empty.
func bytesOf[T node | block | lookup | link | tally | Term | Step | Shift | Binning](s []T) *byte {
	return (*byte)(unsafe.Pointer(unsafe.SliceData(s)))
}

// Run writes the output for each position of a batch. Values must be as long as its Stride.
func (p *Program) Run(b *Batch, values []float32) {
	values = values[:b.Stride] // the assembly checks no bounds
	if !simd.Enabled || p.scalar {
		p.runGo(b, values)
		return
	}
	nodes, blocks, lookups, links := bytesOf(p.nodes), bytesOf(p.blocks), bytesOf(p.lookups), bytesOf(p.links)
	planes, features := unsafe.SliceData(b.Planes), unsafe.SliceData(b.Features)
	slots, outputs := unsafe.SliceData(b.Scratch), unsafe.SliceData(values)
	if simd.Wide && b.Len > lanes/2 {
		runAVX512(nodes, blocks, lookups, links, len(p.nodes), planes, p.words, features, p.features, b.Stride, slots, outputs, b.Len)
	} else {
		runAVX2(nodes, blocks, lookups, links, len(p.nodes), planes, p.words, features, p.features, b.Stride, slots, outputs, b.Len)
	}
}

// Run writes the sum for each of n positions. Values must be as long as the stride, which is a multiple of 16.
func (c *Counter) Run(planes []uint64, stride, n int, values []float32) {
	values = values[:stride] // the assembly checks no bounds
	if simd.Enabled {        // as it is wherever [NewCounter] makes one
		countAVX512(bytesOf(c.tallies), len(c.tallies), c.unit, unsafe.SliceData(planes), stride, unsafe.SliceData(values), n)
	}
}
