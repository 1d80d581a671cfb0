//go:build !windows && !js

package cli

import "os"

func obeysEscapes(*os.File) bool { return true }
