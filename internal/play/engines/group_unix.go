//go:build unix

package engines

import (
	"os"
	"syscall"
)

// groupOf returns what kills a process that has just been started, with all that it starts.
func groupOf(p *os.Process) (kill func(), _ error) {
	return func() { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }, nil // it may have ended already
}
