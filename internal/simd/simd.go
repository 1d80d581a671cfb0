// Package simd decides whether Spar's assembly runs. Each assembly routine has a twin in plain Go
// that gives the same bits.
package simd

import "golang.org/x/sys/cpu"

// Enabled reports whether this build has the assembly and this processor can run it.
var Enabled = built && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
