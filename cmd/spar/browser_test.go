//go:build unix

package main

import (
	"bufio"
	"context"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/spar/spar/internal/dev/must"
)

// serve starts a program's server, and returns its address.
func serve(t *testing.T, program string, agents ...string) string {
	server := command(t, program, "serve --listen :0", agents...)
	output := must.Get(server.StdoutPipe())
	must.Do(server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	address := strings.TrimSpace(strings.TrimPrefix(must.Get(bufio.NewReader(output).ReadString('\n')), "Spar is at "))
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("it listens at %s", address)
	}
	return address
}

func browser(t *testing.T) context.Context {
	must.BeThorough(t, "it starts a browser")
	path, err := exec.LookPath("chromium")
	must.Have(t, "Chromium", err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1200, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	must.Do(chromedp.Do(ctx))
	return ctx
}

// tab is a page whose console must stay empty.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func open(ctx context.Context, t *testing.T, address string) tab {
	ctx, cancel := chromedp.NewContext(ctx)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil {
				t.Errorf("the console says %s", message)
			}
		}
	}()
	t.Cleanup(func() { cancel(); <-done })
	p := tab{t, ctx}
	p.do(chromedp.Navigate(address))
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p tab) read(expression string) string {
	return must.Get(chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")")))
}

func (p tab) until(condition string) {
	for p.read(condition) != "true" {
		time.Sleep(20 * time.Millisecond)
	}
}

// await waits until at least some plies are played, and the game is over or the person has the values of the moves.
func (p tab) await(plies int) {
	p.until(fmt.Sprintf(`document.body?.dataset.ply >= %d && (document.body.dataset.waiting == "over" || !document.getElementById("hint").disabled)`, plies))
}

// click clicks with the mouse, where the element is.
func (p tab) click(selector string) {
	p.t.Helper()
	var x, y float64
	must.Get(fmt.Sscan(p.read(fmt.Sprintf(`(r => r.x + r.width/2 + " " + (r.y + r.height/2))(document.querySelector(%q).getBoundingClientRect())`, selector)), &x, &y))
	p.do(chromedp.MouseClickXY(x, y))
}

func (p tab) clickCells(names ...string) {
	for _, name := range names {
		p.click(fmt.Sprintf(`#board [aria-label^="%s,"]`, name))
	}
}

func (p tab) moves() []string {
	return strings.Fields(p.read(`[...document.querySelectorAll("#history li")].map(li => li.textContent).join(" ")`))
}

func (p tab) shows(id, text string) {
	p.t.Helper()
	if got := p.read(`document.getElementById("` + id + `").textContent`); !strings.Contains(got, text) {
		p.t.Errorf("%s is %q, without %q", id, got, text)
	}
}

func TestInABrowser(t *testing.T) {
	ctx, hostile := browser(t), filepath.Join(t.TempDir(), `<img src=x onerror=console.error(1)>`)
	must.Get(command(t, "spar", "evolve othello --budget 200 --depth 1 --out", hostile).Output())
	address := serve(t, "spar", hostile)
	at := func(t *testing.T, game string, side int, moves string) tab {
		p := open(ctx, t, fmt.Sprintf("%s/#game=%s&side=%d&moves=%s", address, game, side, url.QueryEscape(moves)))
		p.await(len(strings.Fields(moves)))
		return p
	}

	t.Run("a whole game of Othello, against a name that stays text", func(t *testing.T) {
		p := at(t, "othello", 0, "")
		for p.read("document.body.dataset.waiting") != "over" {
			plies := len(p.moves())
			p.click("#choices button, #board .open")
			p.await(plies + 1)
		}
		if status := p.read(`document.getElementById("status").textContent`); !strings.Contains(status, " wins") && status != "It is a draw." {
			t.Errorf("it ended with %q", status)
		}
		p.shows("agent", "<img src=x")
		if points := p.read(`document.querySelector("#graph polyline").points.length`); len(points) < 2 && len(p.moves()) > 20 {
			t.Errorf("the graph has %s points", points)
		}
		if report := open(ctx, t, address+"/runs/1"); !strings.Contains(report.read("document.title"), "evolve othello") {
			t.Error("there is no report")
		}
	})
	t.Run("two tabs, a multi-jump, a promotion and a reload", func(t *testing.T) {
		jump, chess := at(t, "checkers", 1, "11-15 23-18 9-14 18x9 5x14 22-17 12-16 24-19 16x23"), at(t, "chess", 0, "h2h4 g7g5 h4g5 g8f6 g5g6 a7a6 g6g7 a6a5")
		chess.clickCells("g7", "h8")
		chess.shows("choices", "queenrookbishopknight")
		chess.click("#choices button:last-child")
		chess.await(10)
		chess.do(chromedp.Reload())
		chess.await(10)
		if moves := chess.moves(); len(moves) != 10 || moves[8] != "g7h8n" {
			t.Errorf("chess went %v", moves)
		}
		jump.clickCells("27", "18", "9")
		if jump.await(11); jump.moves()[9] != "27x18x9" {
			t.Errorf("checkers went %v", jump.moves())
		}
	})
	t.Run("the keyboard, a hint and undo", func(t *testing.T) {
		p := at(t, "othello", 0, "")
		p.read(`document.querySelector('#board [data-cell="0"]').focus()`)
		p.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowRight, 3) + strings.Repeat(kb.ArrowDown, 2) + kb.Enter))
		p.await(2)
		p.shows("history", "d3")
		p.click("#hint")
		p.shows("status", "would play")
		p.click("#undo")
		p.until(`!document.querySelector("#history li")`)
	})
	t.Run("a win at Connect Four", func(t *testing.T) {
		program := filepath.Join(t.TempDir(), "connect4")
		must.Get(command(t, "go", "build -o", program, "../../examples/connect4").Output())
		p := open(ctx, t, serve(t, program)+"/#moves=1+2+1+2+1+2")
		p.await(6)
		p.clickCells("a1") // the top of the column
		p.await(7)
		p.shows("status", "Red wins")
	})
}
