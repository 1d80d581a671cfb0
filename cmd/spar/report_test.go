//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

func TestALiveReportTellsTheTruthAndKeepsItsPlace(t *testing.T) {
	ctx, dir := browser(t), filepath.Join(t.TempDir(), "run")
	printed := string(output(t, "evolve othello --budget 2400 --depth 1 --set population=20 --set play-off=0 --out", dir))
	address := serve(t, "spar", dir)
	p := open(ctx, t, address+"/runs/1")
	says := func(text string) string { return fmt.Sprintf("document.body.textContent.includes(%q)", text) }

	// The terminal's closing lines name paths, and commands that have numbers of their own.
	_, figures, _ := strings.Cut(strings.ReplaceAll(printed, dir, ""), "fresh games")
	figures, _, _ = strings.Cut(figures, "To try next")
	for _, number := range regexp.MustCompile(`\d[\d,]*\.\d+( \(.*?\))?|\d+ links?`).FindAllString(figures, -1) {
		p.holds("the page has the terminal's "+number, says(number))
	}

	const links = `[...document.querySelectorAll("#table-strength tbody tr:last-child a")]`
	if kind := p.awaited("fetch(" + links + `[0].href).then(r => r.headers.get("Content-Type"))`); kind != "image/svg+xml" {
		t.Errorf("a member's picture is %s", kind)
	}
	member := p.read(`document.querySelector("#table-strength tbody tr:last-child td").textContent.split(" ")[0]`)
	board := open(ctx, t, p.read(links+"[1].href"))
	board.await(0)
	if agent := board.read(`document.getElementById("agent").value`); agent != filepath.Join(dir, member) {
		t.Errorf("the link of %s opens a game against %s", member, agent)
	}

	const top = `document.getElementById("squares")?.getBoundingClientRect().top`
	p.read(`document.querySelector("#table-squares details").open = true, document.getElementById("squares").scrollIntoView()`)
	run := command(t, "spar", "resume --workers 1 --budget 100000000", dir)
	must.Do(run.Start())
	p.until(says("This run is going on") + ` && document.querySelector("progress") != null`)
	must.Do(run.Process.Kill())
	_ = run.Wait() // it was killed
	p.until(says("This run has stopped"))
	played := regexp.MustCompile(`played ([\d,]+) games`).FindStringSubmatch(p.read("document.body.textContent"))[1]
	budget := must.Get(strconv.Atoi(strings.ReplaceAll(played, ",", ""))) + 1000
	output(t, "resume --budget", strconv.Itoa(budget), dir)
	p.until(says("Its champion"))
	p.holds("the reader is where they were", "Math.abs("+top+`) < 2 && document.querySelector("#table-squares details").open`)
}
