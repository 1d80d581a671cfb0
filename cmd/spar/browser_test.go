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
	"sync"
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

// chromium is the one browser of all the tests, each of which has its own tabs.
var chromium = sync.OnceValue(func() context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.WindowSize(1200, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		// Its own services, such as autofill, look for other hosts.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, end := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, leave := chromedp.NewContext(ctx)
	atExit = append(atExit, leave, end)
	must.Do(chromedp.Do(ctx))
	return ctx
})

func browser(t *testing.T) context.Context {
	must.BeThorough(t, "it starts a browser")
	_, err := exec.LookPath("chromium")
	must.Have(t, "Chromium", err)
	return chromium()
}

// tab is a page whose console must stay empty.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func open(ctx context.Context, t *testing.T, address string) tab {
	ctx, expire := context.WithTimeout(ctx, 3*time.Minute)
	t.Cleanup(expire)
	ctx, cancel := chromedp.NewContext(ctx)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && !strings.Contains(fmt.Sprint(message), "status of 400") { // the server may refuse a move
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

// pageText is the start of what a page says, without the lists of the header and the board.
const pageText = `[...document.querySelectorAll("p, h2")].map(e => e.textContent).join(" | ").slice(0, 900)`

func (p tab) until(condition string) {
	p.t.Helper()
	for began := time.Now(); p.read(condition) != "true"; {
		if time.Since(began) > 30*time.Second {
			p.t.Fatalf("%s never holds, on a page that says %s", condition, p.read(pageText))
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// await waits until at least some plies are played, and the game is over or the person has the values of the moves.
func (p tab) await(plies int) {
	p.until(fmt.Sprintf(`document.body?.dataset.ply >= %d && (document.body.dataset.waiting == "over" || document.getElementById("hint").ariaDisabled == "false")`, plies))
}

// click clicks with the mouse, where the element is.
func (p tab) click(selector string) {
	p.t.Helper()
	var x, y float64
	must.Get(fmt.Sscan(p.read(fmt.Sprintf(`(e => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect(); return r.x + r.width/2 + " " + (r.y + r.height/2) })(document.querySelector(%q))`, selector)), &x, &y))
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
		p.playOut("mouse")
		p.shows("agent", "<img src=x")
		p.until(fmt.Sprint(`document.querySelector("#graph polyline").points.length == `, len(p.moves())))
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
		jump.await(11)
		if jump.moves()[9] != "27x18x9" {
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
		p.shows("prompt", "would play")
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

func (p tab) doubleClick(selector string) {
	p.read(fmt.Sprintf(`(e => [1, 2].forEach(detail => e.dispatchEvent(new MouseEvent("click", {detail}))))(document.querySelector(%q))`, selector))
}

func (p tab) untilShows(id, text string) {
	p.until(fmt.Sprintf(`document.getElementById(%q)?.textContent.includes(%q)`, id, text))
}

func TestTheBoardLosesNoGameAndSaysWhatIsGoingOn(t *testing.T) {
	ctx, address := browser(t), serve(t, "spar")
	const opening = "f5 d6 c3 d3 c4 f4"
	at := func(t *testing.T, fields string) tab {
		p := open(ctx, t, address+"/#"+strings.ReplaceAll(fields, " ", "+"))
		p.await(0)
		return p
	}
	hasMoves := func(p tab, count int) {
		p.until(fmt.Sprint(`document.querySelectorAll("#history li").length == `, count))
	}

	t.Run("a double click is one move, and the controls stay put", func(t *testing.T) {
		const place = `JSON.stringify(document.getElementById("new").getBoundingClientRect())`
		p := at(t, "game=chess&moves=h2h4 g7g5 h4g5 g8f6 g5g6 a7a6 g6g7 a6a5")
		before := p.read(place)
		p.clickCells("g7", "h8")
		if p.read(place) != before {
			t.Error("New game has moved")
		}
		p.doubleClick("#choices button")
		p.await(10)
		hasMoves(p, 10)
	})
	t.Run("whatever is dropped comes back", func(t *testing.T) {
		p := at(t, "game=othello&at=2&moves="+opening)
		p.click("#undo")
		hasMoves(p, 4)
		p.click("#redo")
		hasMoves(p, 6)
		p.click("#new")
		hasMoves(p, 0)
		p.read("history.back()")
		hasMoves(p, 6)
		p.read(`document.getElementById("game").focus()`)
		p.do(chromedp.KeyEvent(kb.ArrowUp))
		hasMoves(p, 0)
		p.read("history.back()")
		hasMoves(p, 6)
	})
	t.Run("the leader, the count and an illegal click", func(t *testing.T) {
		p := at(t, "game=checkers&side=1&moves=11-15 23-18 9-14")
		p.shows("tally", "Black 12 · White 12")
		p.shows("judge", "for Black")
		p.clickCells("21")
		p.untilShows("problem", "a capture is compulsory")
		p = at(t, "game=othello&moves=e6 f4 e3 f6 g5 d6 e7 f5")
		p.shows("leader", "Black has a forced win")
		p.clickCells("a1")
		p.untilShows("problem", "it would flip no disc")
	})
	t.Run("a bad address, a failed request and a pause", func(t *testing.T) {
		p := at(t, "game=othello&moves=f5 d6 z9 c4")
		p.shows("problem", `"z9" is not a legal move`)
		p.read(`(real => fetch = () => { fetch = real; return Promise.reject(new TypeError()) })(fetch)`)
		p.clickCells("c3")
		p.await(4)
		p = open(ctx, t, address+"/#game=othello&side=2&paused=true&moves=f5")
		p.untilShows("status", "White to move")
	})
	t.Run("the players are those who moved", func(t *testing.T) {
		p := at(t, "game=othello")
		p.clickCells("f5")
		p.await(2)
		p.read(`(e => { e.value = 2; e.dispatchEvent(new Event("change", {bubbles: true})); document.getElementById("pause").click() })(document.getElementById("side"))`)
		p.read(`URL.createObjectURL = (blob) => { blob.text().then(text => window.saved = text); return "#" }, HTMLAnchorElement.prototype.click = () => {}`)
		p.click("#download")
		p.until(`window.saved?.includes("PB[Human]PW[wpc]")`)
	})
	t.Run("a pasted record is reviewed", func(t *testing.T) {
		p := at(t, "game=othello")
		p.read(`document.getElementById("pasted").value = "e6f4e3f6g5d6e7f5c5", document.getElementById("pasting").requestSubmit()`)
		p.untilShows("worst", "White's f5 (✗) runs into a forced loss. Better is")
	})
}

func TestServeFollowsARunThatIsResumed(t *testing.T) {
	ctx, dir := browser(t), filepath.Join(t.TempDir(), "run")
	output(t, "evolve othello --budget 200 --depth 1 --out", dir)
	address := serve(t, "spar", dir)
	board, report := open(ctx, t, address), open(ctx, t, address+"/runs/1")
	board.await(0)
	board.shows("agent", filepath.Join("front", "001.json"))
	const values = `document.getElementById("moves").textContent`
	before := board.read(values)
	report.read(`document.querySelector("details").open = true`)
	output(t, "resume --budget 1000", dir)
	board.until(fmt.Sprintf(`document.getElementById("hint").ariaDisabled == "false" && %s != %q`, values, before))
	report.until(`document.body.textContent.includes("played 1,000 games") && document.querySelector("details[open]") != null`)
	report.read(`Promise.all([...document.links].map(a => fetch(a.href))).then(all => window.linked = all.length > 8 && all.every(r => r.ok))`)
	report.until("window.linked")
}
