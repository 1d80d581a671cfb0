// Package hugepage allocates the tables that are read at random. On ordinary pages of 4 kB, most such reads
// also miss the processor's cache of addresses.
package hugepage

import "unsafe"

// size is that of a huge page on x86-64.
const size = 2 << 20

// Make is make([]T, n), on huge pages where the system gives them.
func Make[T any](n int) []T {
	table := make([]T, n)
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(table))), n*int(unsafe.Sizeof(table[0])))
	if len(memory) >= size {
		advise(memory)
	}
	return table
}
