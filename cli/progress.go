//go:build !js

package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/spar/spar/cli/internal/lab/runs"
)

// meter shows progress: as a bar on a terminal, and otherwise as a line at each tenth of the way.
// It stays silent through the first second.
type meter struct {
	w      io.Writer
	began  time.Time
	bar    *progressbar.ProgressBar
	tenths int
	next   time.Duration // when a count is due
}

func (p *program) newMeter() *meter { return &meter{w: p.stderr, began: time.Now()} }

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && obeysEscapes(file)
}

// show says that done of total is done. A total of 0 is not known yet.
func (m *meter) show(done, total int, note string) {
	if time.Since(m.began) < time.Second {
		return
	}
	total, note = max(total, done, 1), printable(note)
	if !isTerminal(m.w) {
		tenths := 10 * done / total
		if tenths > m.tenths {
			fmt.Fprintf(m.w, "%3d%%  %s\n", 100*done/total, note)
		}
		m.tenths = tenths
		return
	}
	if m.bar == nil || m.bar.GetMax() != total+1 {
		m.close()
		m.bar = progressbar.NewOptions(total+1, // it would draw no more once full
			progressbar.OptionSetWriter(m.w), progressbar.OptionSetWidth(16), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionShowDescriptionAtLineEnd())
	}
	m.bar.Describe(note)
	_ = m.bar.Set(done) // a terminal that is gone must not stop the work
}

// count shows work whose total is not known: in place on a terminal, and otherwise at longer and longer intervals.
func (m *meter) count(note string) {
	switch elapsed := time.Since(m.began); {
	case elapsed < max(m.next, time.Second):
	case isTerminal(m.w):
		m.next = elapsed + time.Second/10
		fmt.Fprint(m.w, eraseLine, printable(note))
	default:
		m.next = min(2*elapsed, elapsed+time.Minute)
		fmt.Fprintf(m.w, "%.0f s  %s\n", elapsed.Seconds(), printable(note))
	}
}

const eraseLine = "\r\x1b[K"

func (m *meter) close() {
	if m.bar != nil {
		_ = m.bar.Clear()
	} else if m.next > 0 && isTerminal(m.w) {
		fmt.Fprint(m.w, eraseLine)
	}
}

// runMeter shows a run: its learning as a share, and then the games that measure its champion.
type runMeter struct {
	learning  *meter
	measuring *meter // while that goes on
}

func (m *runMeter) show(s runs.Status) {
	stage := ""
	if s.Stage != "" {
		stage = s.Stage + ": "
	}
	if s.Measuring != "" {
		if m.measuring == nil {
			m.learning.close()
			m.measuring = &meter{w: m.learning.w, began: time.Now()}
		}
		m.measuring.count(fmt.Sprintf("%smeasuring the champion %s, %s games", stage, s.Measuring, grouped(s.Games)))
		return
	}
	if m.measuring != nil { // a stage is over
		m.measuring.close()
		m.measuring = nil
	}
	note := grouped(s.Games) + " games"
	switch {
	case s.Done > 1:
		note = "choosing the champion"
	case s.HeldOut != nil:
		note += fmt.Sprintf(", held-out score %.2f", s.HeldOut.Value)
	}
	const steps = 1000 // of the bar
	m.learning.show(int(steps*min(s.Done, 1)), steps, stage+note)
}

func (m *runMeter) close() {
	m.learning.close()
	if m.measuring != nil {
		m.measuring.close()
	}
}
