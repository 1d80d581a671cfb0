//go:build amd64 && !purego

package simd

import "golang.org/x/sys/cpu"

// Enabled reports whether this processor can run the assembly.
var Enabled = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
