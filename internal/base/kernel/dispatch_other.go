//go:build !amd64 || purego

package kernel

// Run writes the output for each position of a batch. Values must be as long as its Stride.
func (p *Program) Run(b *Batch, values []float32) { p.runGo(b, values) }

// Run is never called, since [NewCounter] makes no counter here.
func (*Counter) Run([]uint64, int, int, []float32) {}
