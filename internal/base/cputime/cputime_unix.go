//go:build unix

package cputime

import (
	"syscall"
	"time"
)

// Seconds returns the processor time that this process has used, on all cores together.
func Seconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail with these arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
