package engines

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// killStrays ends the processes whose environment has an engine's mark. They inherit it, and so have it even when they
// have left the engine's group and lost their parent.
func killStrays(mark string) {
	killed := map[int]bool{}
	for mayBeMore := true; mayBeMore; {
		mayBeMore = false
		for _, pid := range marked(mark) {
			if !killed[pid] {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended already
				killed[pid] = true
				mayBeMore = true // it may have started another since the list was made
			}
		}
	}
}

func marked(mark string) (pids []int) {
	processes, _ := os.ReadDir("/proc") // without it, none can be found
	for _, process := range processes {
		pid, err := strconv.Atoi(process.Name())
		if err != nil {
			continue
		}
		environment, _ := os.ReadFile(filepath.Join("/proc", process.Name(), "environ")) // it may have ended, or be another user's
		if bytes.Contains(environment, []byte(mark)) {
			pids = append(pids, pid)
		}
	}
	return pids
}
