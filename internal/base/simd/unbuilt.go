//go:build !amd64 || purego

package simd

// Enabled is false, since this build has no assembly.
const Enabled = false
