//go:build unix

package cli

import (
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// isClosedPipe reports, without writing to it, whether w is a pipe or a socket that has lost its reader.
func isClosedPipe(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return false
	}
	polled := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLOUT}}
	_, err = unix.Poll(polled, 0)
	return err == nil && polled[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}
