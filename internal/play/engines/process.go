package engines

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
	"unicode"
)

// process is a running engine.
type process struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output io.ReadCloser
	lines  *bufio.Scanner
	errors lastWords
	asked  string // the latest line that it was sent
	end    func() // may be called more than once, and from any goroutine
}

// lastWords keeps the end of what is written to it.
type lastWords []byte

func (w *lastWords) Write(text []byte) (int, error) {
	const most = 200
	*w = append(*w, text...)
	*w = (*w)[max(len(*w)-most, 0):]
	return len(text), nil
}

// echo shows each line that is written to it on standard error, after a name.
type echo struct {
	name string
	line []byte
}

func (e *echo) Write(text []byte) (int, error) {
	const longest = 4096 // bytes of a line, so that one without end takes no memory
	for _, b := range text {
		if b != '\n' {
			e.line = append(e.line, b)
		}
		if b == '\n' || len(e.line) == longest {
			e.flush()
		}
	}
	return len(text), nil
}

func (e *echo) flush() {
	if len(e.line) > 0 {
		printable := strings.FieldsFunc(e.name+": "+string(e.line), unicode.IsControl)
		fmt.Fprintln(os.Stderr, strings.Join(printable, " "))
	}
	e.line = e.line[:0]
}

// start runs a command. With a name, what that writes to standard error is shown.
func start(command []string, name string) (p *process, err error) {
	p = &process{cmd: exec.Command(command[0], command[1:]...)}
	p.cmd.Stderr, p.cmd.WaitDelay, p.cmd.SysProcAttr = &p.errors, time.Second, ownGroup()
	// Each has a variable of its own, so an engine that is itself Spar passes this one on to its engines.
	mark := "SPAR_ENGINE_" + rand.Text() + "=1"
	p.cmd.Env = append(os.Environ(), mark)
	shown := &echo{name: name}
	if name != "" {
		p.cmd.Stderr = io.MultiWriter(&p.errors, shown)
	}
	if p.input, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if p.output, err = p.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	killGroup, err := groupOf(p.cmd.Process)
	if err != nil {
		return nil, errors.Join(err, p.cmd.Process.Kill(), p.cmd.Wait())
	}
	p.lines = bufio.NewScanner(p.output)
	// It is not asked to quit: some engines crash at that, and some outlive a closed input.
	p.end = sync.OnceFunc(func() {
		killGroup()
		killStrays(mark)
		_ = p.cmd.Wait() // which closes the pipes
		shown.flush()
	})
	return p, nil
}

// watch ends the process if ctx ends before stop is called.
func (p *process) watch(ctx context.Context) (stop func() bool) { return context.AfterFunc(ctx, p.end) }

// send writes some lines. If that fails, the next await says why.
func (p *process) send(lines ...string) {
	p.asked = lines[len(lines)-1]
	_, _ = io.WriteString(p.input, strings.Join(lines, "\n")+"\n")
}

// await returns the next line that begins with one of some prefixes.
func (p *process) await(prefixes ...string) (string, error) {
	for p.lines.Scan() {
		line := strings.TrimSpace(p.lines.Text())
		for _, prefix := range prefixes {
			if strings.HasPrefix(line, prefix) {
				return line, nil
			}
		}
	}
	p.end()
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return "", errors.New("it wrote a line without end")
	}
	if said := strings.TrimSpace(string(p.errors)); said != "" {
		return "", fmt.Errorf("it ended (%v), saying %q", p.cmd.ProcessState, said)
	}
	return "", fmt.Errorf("it ended (%v)", p.cmd.ProcessState)
}
