package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// obeysEscapes asks a console to obey the codes for colours and for erasing a line, and reports whether it will.
func obeysEscapes(console *os.File) bool {
	var mode uint32
	handle := windows.Handle(console.Fd())
	if windows.GetConsoleMode(handle, &mode) != nil {
		return false
	}
	return windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
