//go:build !unix && !js

package cli

import "io"

// isClosedPipe is false on a system where only a write finds that out.
func isClosedPipe(io.Writer) bool { return false }
