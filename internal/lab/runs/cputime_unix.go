//go:build unix

package runs

import (
	"syscall"
	"time"
)

// cpuSeconds returns the processor time that this process has used, on all cores together.
func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail with these arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
