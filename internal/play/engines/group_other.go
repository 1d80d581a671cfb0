//go:build !unix && !windows

package engines

import (
	"errors"
	"os"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return nil }

func groupOf(*os.Process) (kill func(), _ error) { return nil, errors.ErrUnsupported }
