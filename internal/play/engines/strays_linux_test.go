package engines

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/spar/spar/internal/dev/must"
)

// startWithStray starts an engine whose child has its own session and no parent. That holds a named pipe open while it lives.
func startWithStray(t *testing.T) (engine *process, held *os.File) {
	path := filepath.Join(t.TempDir(), "held")
	must.Do(syscall.Mkfifo(path, 0o600))
	const script = `(setsid sh -c 'exec sleep 20 > "$0"' "$0" 2> /dev/null &); read -r line`
	engine = must.Get(start([]string{"sh", "-c", script, path}, ""))
	t.Cleanup(engine.end)
	held = must.Get(os.Open(path)) // which waits for the child
	t.Cleanup(func() { must.Do(held.Close()) })
	return engine, held
}

func endsWithin(held *os.File, patience time.Duration) bool {
	must.Do(held.SetReadDeadline(time.Now().Add(patience)))
	_, err := io.ReadAll(held)
	return err == nil
}

func TestAChildThatLeftTheGroupEndsWithItsOwnEngine(t *testing.T) {
	engine, child := startWithStray(t)
	_, othersChild := startWithStray(t)
	engine.end()
	if !endsWithin(child, 10*time.Second) {
		t.Error("it outlives its engine")
	}
	if endsWithin(othersChild, 50*time.Millisecond) {
		t.Error("another engine's child ends too")
	}
}
