package engines

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func ownGroup() *syscall.SysProcAttr { return nil }

// groupOf puts a process into a job object, which the processes that it starts then join. Windows ends them all
// when the job's last handle is closed, and so also if Spar is killed.
func groupOf(p *os.Process) (kill func(), _ error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pinner runtime.Pinner // the call takes its address as a number
	pinner.Pin(&limits)
	defer pinner.Unpin()
	_, limiting := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	var assigning error
	opening := p.WithHandle(func(handle uintptr) { assigning = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	if err := errors.Join(limiting, opening, assigning); err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	return func() { _ = windows.CloseHandle(job) }, nil
}
