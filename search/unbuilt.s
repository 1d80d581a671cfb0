//go:build !amd64 || purego

// This empty file lets avx512.go declare routines that have no body in this build. See package simd.
