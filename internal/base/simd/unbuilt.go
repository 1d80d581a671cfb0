//go:build !amd64 || purego

package simd

// Enabled and Wide are false, since this build has no assembly.
const Enabled, Wide = false, false
