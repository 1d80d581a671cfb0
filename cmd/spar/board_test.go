//go:build unix

package main

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/spar/spar/internal/dev/must"
)

var shots = flag.String("shots", "", "try the board in every way, and save pictures of it in this folder")

// look is a screen.
type look struct {
	width, height int64
	scheme        string
}

func looks() []look {
	all := []look{{1366, 650, "light"}, {360, 640, "dark"}, {1366, 650, "dark"}, {360, 640, "light"}}
	if *shots == "" {
		return all[:2]
	}
	return all
}

func (p tab) take(l look) {
	p.do(chromedp.EmulateViewport(l.width, l.height), chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		scheme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: l.scheme}}
		_, err := cdp.Call(ctx, target, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: scheme})
		return err
	}))
}

// awaited returns what a promise gives.
func (p tab) awaited(expression string) string {
	p.t.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("Promise.resolve("+expression+").then(String)", chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatal(err)
	}
	return text
}

// visit loads the page afresh, as a link with some fields does.
func (p tab) visit(fields string) {
	p.do(chromedp.Navigate(p.read("location.origin + location.pathname") + "?" + strings.ReplaceAll(fields, " ", "+")))
	p.await(0)
}

func (p tab) holds(fact, condition string) {
	p.t.Helper()
	if p.read(condition) != "true" {
		p.t.Errorf("it is untrue that %s, on a page that says %s", fact, p.read(pageText))
	}
}

// sees waits for a text, all of which must be on the screen together with the board.
func (p tab) sees(id, text string) {
	p.t.Helper()
	p.untilShows(id, text)
	p.holds(id+" is whole and on the screen", fmt.Sprintf(`(e => e.scrollHeight <= e.clientHeight + 1 && [e, board].every(
		part => part.getBoundingClientRect().top >= -1 && part.getBoundingClientRect().bottom <= innerHeight + 1))(document.getElementById(%q))`, id))
}

func (p tab) choose(id, value string) {
	p.read(fmt.Sprintf(`(e => { e.value = %q; e.dispatchEvent(new Event("change", {bubbles: true})) })(document.getElementById(%q))`, value, id))
}

func (p tab) isAt(ply, of int) {
	p.t.Helper()
	p.until(fmt.Sprintf(`place.textContent == "ply %d of %d"`, ply, of))
}

func (p tab) pressOn(selector string) {
	p.read(fmt.Sprintf("document.querySelector(%q).focus()", selector))
	p.do(chromedp.KeyEvent(kb.Enter))
}

// overlaps lists the controls that lie on each other or off the page, or whose text spills out.
const overlaps = `(all => all.filter((a, i) => {
	const r = a.getBoundingClientRect();
	const meets = (b) => (s => Math.min(r.right, s.right) - Math.max(r.left, s.left) > 1 && Math.min(r.bottom, s.bottom) - Math.max(r.top, s.top) > 1)(b.getBoundingClientRect());
	const spills = a.matches("button") && (a.scrollWidth > a.clientWidth + 1 || a.scrollHeight > a.clientHeight + 1);
	const listOf = (e) => e.parentElement.closest("#moves, #history");
	return spills || r.right > innerWidth || all.slice(0, i).some(b => listOf(a) == listOf(b) && meets(b));
}).map(e => e.id || e.textContent))([...document.querySelectorAll("button, select, input, textarea, #board, #status, #tally, #prompt, #moves, #history")])`

const othelloOpening = "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7"

// lessons are what a student may try. Each leaves the page as it is to be pictured.
var lessons = map[string]func(p tab){
	"the leader is that of the graph, and does not swing with the turn": func(p tab) {
		p.visit("game=othello&depth=1&moves=" + othelloOpening)
		p.until(`document.querySelector("#graph polyline").points.length == 11`)
		var leads, bests string // their signs
		for ply := 9; ply > 0; ply-- {
			p.click("#back")
			p.isAt(ply, 10)
			p.untilShows("judge", "values them")
			p.holds("the graph has the leader's value", `Math.abs(leader.textContent.match(/at (.*)\./)[1].replace("−", "-") -
				(65 - graph.querySelector("circle").cy.baseVal.value) / 48 * parseFloat(graph.querySelector("text").textContent)) < 0.011`)
			leads += p.read(`leader.textContent.match(/[+−]/)`)
			bests += p.read(`moves.querySelector(".best").textContent.match(/[+−]/)`)
		}
		if strings.Count(bests, "+−") < 2 || strings.Contains(leads, "−") {
			p.t.Errorf("the best moves' values go %s, and the leader's %s", bests, leads)
		}
	},
	"a plain move is told of the capture": func(p tab) {
		p.visit("game=checkers&side=1&moves=11-15 23-18 9-14")
		p.sees("prompt", "You must capture")
		p.clickCells("21", "17")
		p.sees("problem", "21-17 cannot be played: a capture is compulsory, as in 18x")
	},
	"a shorter capture is told of the longest": func(p tab) {
		p.visit("game=draughts&start=W:W32,45:B17,27,40")
		p.clickCells("45", "34")
		p.sees("problem", "45-34 cannot be played: a capture is compulsory, and must take the most pieces, which is 2")
	},
	"a typed move is refused on the screen": func(p tab) {
		p.visit("game=othello")
		p.click("#typed")
		p.do(chromedp.KeyEvent("a1" + kb.Enter))
		p.sees("problem", "it would flip no disc")
	},
	"Redo never replaces another game": func(p tab) {
		p.visit("game=othello&moves=" + othelloOpening)
		for _, step := range []struct {
			button string
			plies  int
		}{{"undo", 8}, {"undo", 6}, {"redo", 8}, {"redo", 10}, {"undo", 8}, {"new", 0}} {
			p.click("#" + step.button)
			p.isAt(step.plies, step.plies)
		}
		p.clickCells("d3")
		p.await(2)
		p.click("#redo")
		p.holds("the new game stays", `redo.ariaDisabled == "true" && /moves=d3\+..&/.test(location.hash)`)
	},
	"a game on several lines is reviewed on the board": func(p tab) {
		p.visit("game=chess&depth=1")
		p.read(`pasted.value = "1. e4 e5\n2. Qh5 Nc6\n3. Qxe5+ Nxe5\n", pasting.requestSubmit()`)
		p.untilShows("verdict", "6 of 6 moves are reviewed")
		p.click("#worst button")
		p.sees("prompt", "White's h5e5 (✗) costs 8.00, and falls behind. Better is")
		p.holds("both moves are marked", `board.querySelector(".faulty polyline").getAttribute("points") == "700,300 400,300" &&
			board.querySelector(".better polyline").points.length == 2`)
	},
	"an amazon must shoot": func(p tab) {
		p.visit("game=amazons-6")
		p.shows("rules", "shoot an arrow")
		p.clickCells("b1", "b4")
		p.sees("prompt", "Now it must shoot")
	},
	"Kalah names its pits, and says when to move again": func(p tab) {
		p.visit("game=kalah")
		p.clickCells("South 3")
		p.sees("status", "You move again")
		p.holds("the person's pits are named", `[...board.querySelectorAll(".own")].map(e => e.textContent).join("") ==
			"South1South2South3South4South5South6Southstore"`)
	},
	"Hex has an opponent that knows something, and a time to think": func(p tab) {
		p.visit("game=hex-7")
		p.holds("it is mcts", `agent.value == "mcts"`)
		p.choose("limit", "seconds=0.1")
		p.await(0)
		p.read(`(real => fetch = (to, how) => { if (to.endsWith("move")) window.asked = JSON.parse(how.body); return real(to, how) })(fetch)`)
		p.clickCells("d4")
		p.await(2)
		p.holds("the agent is given the time", "asked.seconds == 0.1")
	},
	"the arrows skip no row of a checkers board": func(p tab) {
		p.visit("game=checkers&side=1&paused=true&moves=11-15")
		p.read(`board.querySelector('[aria-label^="2,"]').focus()`)
		var visited []string
		for _, key := range append(slices.Repeat([]string{kb.ArrowDown}, 7), kb.ArrowRight, kb.ArrowUp) {
			p.do(chromedp.KeyEvent(key))
			visited = append(visited, p.read("parseInt(document.activeElement.ariaLabel)"))
		}
		if got := strings.Join(visited, " "); got != "6 10 14 18 22 26 30 31 26" {
			p.t.Errorf("they visit %s", got)
		}
	},
	"no button loses the focus": func(p tab) {
		p.visit("game=othello&moves=f5 d6")
		for _, step := range []struct {
			pressed, focused string
			ply, of          int
		}{
			{"#first", "#first", 0, 2}, {"#history li:last-child button", "[aria-current]", 2, 2}, {"#undo", "#undo", 0, 0},
			{"#redo", "#redo", 2, 2}, {"#moves button", "#board g, #moves button", 4, 4},
		} {
			p.pressOn(step.pressed)
			p.isAt(step.ply, step.of)
			p.await(0)
			p.holds(step.pressed+" leaves the focus on "+step.focused, fmt.Sprintf("document.activeElement.matches(%q)", step.focused))
		}
	},
	"a click counts although the page is drawn again meanwhile": func(p tab) {
		p.visit("game=othello")
		p.read(`board.addEventListener("mousedown", () => setTimeout(() => hint.click()), {once: true})`)
		var x, y float64
		must.Get(fmt.Sscan(p.read(`(r => r.x + 9 + " " + (r.y + 9))(board.querySelector('[aria-label^="a1,"]').getBoundingClientRect())`), &x, &y))
		p.do(chromedp.MouseEvent("mousePressed", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
		p.untilShows("prompt", "would play")
		p.do(chromedp.MouseEvent("mouseReleased", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
		p.sees("problem", "a1 cannot be played")
	},
	"a promotion is on the screen": func(p tab) {
		p.visit("game=chess&moves=h2h4 g7g5 h4g5 g8f6 g5g6 a7a6 g6g7 a6a5")
		p.clickCells("g7", "h8")
		p.sees("choices", "queen")
	},
	"long values fit their buttons": func(p tab) {
		p.visit("game=checkers&depth=6&start=" + url.QueryEscape("B:W10,18,26:B6"))
		p.shows("moves", "6x15x22x31Black wins in 1")
	},
}

func TestTheBoardTellsAStudentTheTruth(t *testing.T) {
	ctx, address := browser(t), serve(t, "spar")
	for _, l := range looks() {
		t.Run(fmt.Sprint(l.width, "-", l.scheme), func(t *testing.T) {
			shared := open(ctx, t, address)
			shared.take(l)
			for name, lesson := range lessons {
				t.Run(name, func(t *testing.T) {
					p := tab{t, shared.ctx}
					lesson(p)
					if list := p.read(overlaps); list != "" {
						t.Errorf("these controls overlap: %s", list)
					}
					if *shots != "" {
						file := filepath.Join(*shots, strings.ReplaceAll(t.Name(), "/", "-")+".png")
						must.Do(os.WriteFile(file, must.Get(chromedp.Run(p.ctx, chromedp.CaptureScreenshot())), 0o666))
					}
				})
			}
		})
	}
}

// playOut plays a whole game, with the hands that testdata/player.js knows.
func (p tab) playOut(hands string) {
	p.t.Helper()
	p.await(0)
	ending := p.awaited(fmt.Sprintf("(%s)(%q)", must.Get(os.ReadFile("testdata/player.js")), hands))
	if !strings.Contains(ending, " wins") && ending != "It is a draw." {
		p.t.Errorf("it ended with %q", ending)
	}
}

func TestEveryGameIsPlayedToItsEndOnTheBoard(t *testing.T) {
	ctx, address, ways := browser(t), serve(t, "spar"), []string{"both"}
	if *shots != "" {
		ways = []string{"mouse", "keyboard"}
	}
	for name := range strings.FieldsSeq("othello-6 checkers chess hex-5 breakthrough-6 kalah amazons-6 draughts") {
		for _, hands := range ways {
			t.Run(name+" by "+hands, func(t *testing.T) {
				t.Parallel()
				open(ctx, t, address+"/?game="+name).playOut(hands)
			})
		}
	}
}
