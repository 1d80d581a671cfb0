// Package simd decides whether Spar's assembly runs. Each assembly routine has a twin in plain Go
// that gives the same bits.
//
// Every build declares the routines. In one without the assembly [Enabled] and [Wide] are the constant false, so the
// compiler drops each call that they guard. A call without a guard does not link there.
package simd
