package hugepage

import "golang.org/x/sys/unix"

// advise is only a hint: memory that stays on small pages is merely slower.
func advise(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
