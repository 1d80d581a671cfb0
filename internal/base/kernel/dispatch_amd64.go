//go:build !purego

package kernel

import (
	"unsafe"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/simd"
)

// bytesOf points at a slice that may be empty.
func bytesOf[T node | block | lookup | link | Term](s []T) *byte {
	return (*byte)(unsafe.Pointer(unsafe.SliceData(s)))
}

func (p *Program) run(b *games.Batch, features, values []float32) {
	if !simd.Enabled || p.scalar {
		p.runGo(b, features, values)
		return
	}
	runAVX2(bytesOf(p.nodes), bytesOf(p.blocks), bytesOf(p.lookups), bytesOf(p.links), len(p.nodes),
		unsafe.SliceData(b.Planes()), p.words, unsafe.SliceData(features), p.features, b.Stride(),
		unsafe.SliceData(b.Scratch(p.slots()*lanes)), unsafe.SliceData(values), b.Len())
}
