//go:build amd64 && !purego

package simd

import "golang.org/x/sys/cpu"

// Enabled reports whether this processor can run the assembly.
var Enabled = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// Wide reports whether this processor can also run the AVX-512 routines, as Ice Lake, Zen 4 and later processors can.
var Wide = Enabled && cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512CD && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW &&
	cpu.X86.HasAVX512VPOPCNTDQ && cpu.X86.HasAVX512BITALG && cpu.X86.HasAVX512VNNI && cpu.X86.HasAVX512VBMI2
