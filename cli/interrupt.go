//go:build !js

package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	urfave "github.com/urfave/cli/v2"
)

// signalContext returns a context that ends with an interrupt, SIGTERM, a hang-up, or a write to a closed
// standard output or error.
func signalContext() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second one kills

	// These two stay caught, since one closed terminal or pipe sends several.
	ctx, cancel := context.WithCancel(ctx)
	hangUps, brokenPipes := make(chan os.Signal, 1), make(chan os.Signal, 1)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(hangUps, syscall.SIGHUP)
	}
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	go func() {
		defer cancel()
		for {
			select {
			case <-hangUps:
				return
			case <-brokenPipes: // it may be an engine's, or a socket's
				if isClosedPipe(os.Stdout) || isClosedPipe(os.Stderr) {
					return
				}
			}
		}
	}()
	return ctx
}

func (p *program) outputClosed() bool { return isClosedPipe(p.stdout) || isClosedPipe(p.stderr) }

// watchOutput interrupts the command once its output has no reader, until ctx ends. It is for work that may
// write nothing for hours.
func (p *program) watchOutput(ctx context.Context) {
	const interval = time.Second / 10 // well within the second that a stop may take
	for ticks := time.Tick(interval); !p.outputClosed(); {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
	p.interrupt()
}

// printContest prints the result of a match or tournament. A partial one goes to standard error if standard
// output is closed, and ends the command as interrupted.
func (p *program) printContest(c *urfave.Context, r result, partial bool) error {
	if !partial {
		return p.print(c, r)
	}
	w := p.stdout
	if isClosedPipe(w) {
		w = p.stderr
	}
	return cmp.Or(printTo(w, c, r), c.Err())
}

// noResult is the result of a contest that was interrupted before its first round was whole.
type noResult struct {
	Partial bool `json:"partial"`
	Games   int  `json:"games"`
}

func (noResult) describe(w io.Writer) {
	fmt.Fprintln(w, "This result is partial, and has no games: play stopped before the first opening was played through.")
}
