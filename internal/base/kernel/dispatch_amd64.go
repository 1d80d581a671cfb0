//go:build !purego

package kernel

import (
	"unsafe"

	"github.com/spar/spar/internal/base/simd"
)

// bytesOf points at a slice that may be empty.
func bytesOf[T node | block | lookup | link | Term | Step | Binning](s []T) *byte {
	return (*byte)(unsafe.Pointer(unsafe.SliceData(s)))
}

// Run writes the output for each position of a batch. Values must be as long as its Stride.
func (p *Program) Run(b *Batch, values []float32) {
	values = values[:b.Stride] // the assembly checks no bounds
	if !simd.Enabled || p.scalar {
		p.runGo(b, values)
		return
	}
	runAVX2(bytesOf(p.nodes), bytesOf(p.blocks), bytesOf(p.lookups), bytesOf(p.links), len(p.nodes),
		unsafe.SliceData(b.Planes), p.words, unsafe.SliceData(b.Features), p.features, b.Stride,
		unsafe.SliceData(b.Scratch), unsafe.SliceData(values), b.Len)
}
