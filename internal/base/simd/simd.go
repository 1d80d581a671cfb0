// Package simd decides whether Spar's assembly runs. Each assembly routine has a twin in plain Go
// that gives the same bits.
//
// Every build declares the routines. In one without the assembly [Enabled] is the constant false, so the
// compiler drops each call that it guards. A call without that guard does not link there.
package simd

import "golang.org/x/sys/cpu"

// Wide reports whether this processor can also run the AVX-512 routines, as Ice Lake, Zen 4 and later processors can.
var Wide = Enabled && cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512CD && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW &&
	cpu.X86.HasAVX512VPOPCNTDQ && cpu.X86.HasAVX512BITALG && cpu.X86.HasAVX512VNNI && cpu.X86.HasAVX512VBMI2
