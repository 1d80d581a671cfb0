package protocols

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/search"
)

// nboard thinks in the background, so that the next command can stop a search that is no longer wanted.
type nboard struct {
	*session
	thinker
	depth int           // 0 until it is set
	clock time.Duration // of each side for the whole game, or 0
	used  [2]time.Duration
}

var (
	ggfClock = regexp.MustCompile(`TI\[(?:(\d{1,3}):)??(?:(\d{1,4}):)?(\d{1,6})[/\]]`)
	ggfTimed = regexp.MustCompile(`\b([BW])\[[^/\]]*/[^/\]]*/([\d.]{1,9})\]`)
)

func (n *nboard) hear(ctx context.Context, line string) bool {
	name, rest := command(line)
	if name == "set" {
		name, rest = command(rest)
		name = "set " + name
	}
	if name == "" {
		return true
	}
	n.hurry()
	var err error
	switch name {
	case "nboard":
		n.say("set myname Spar")
	case "set depth":
		if depth, err := strconv.Atoi(rest); err == nil {
			n.depth = min(max(depth, 1), n.Deepest)
		}
	case "set game":
		err = n.setGame(rest)
	case "move":
		err = n.move(rest)
	case "go":
		n.think(ctx, n.answer)
	case "hint":
		count, _ := strconv.Atoi(rest)
		n.think(ctx, func(ctx context.Context) { n.hint(ctx, max(count, 1)) })
	case "ping":
		n.say("pong", rest)
	case "learn":
		n.say("learned")
	}
	n.complain(err)
	return name != "quit"
}

func (n *nboard) complain(err error) {
	if err != nil {
		n.say("status", err.Error())
	}
}

func (n *nboard) setGame(text string) error {
	board := n.board.Game().NewCursor()
	if _, err := records.ParseGGF(board, text); err != nil {
		return err
	}
	n.board, n.clock, n.used = board, 0, [2]time.Duration{}
	if parts := ggfClock.FindStringSubmatch(text); parts != nil {
		for _, part := range parts[1:] {
			count, _ := strconv.Atoi(part)
			n.clock = 60*n.clock + time.Duration(count)*time.Second
		}
	}
	for _, parts := range ggfTimed.FindAllStringSubmatch(text, -1) {
		n.spend(games.Side(strings.Index("BW", parts[1])), parts[2])
	}
	return nil
}

func (n *nboard) spend(side games.Side, text string) {
	if took, err := numbers([]string{text}, 1); err == nil {
		n.used[side] += seconds(took[0])
	}
}

func (n *nboard) move(text string) error {
	parts := append(strings.Split(text, "/"), "", "")
	if err := n.board.PushLine(parts[0]); err != nil {
		return err
	}
	n.spend(n.board.Turn().Other(), parts[2])
	return nil
}

// limited returns the agent with the depth that was set, and no more time than the clock allows.
func (n *nboard) limited() *agents.Agent {
	agent := *n.Agent
	if n.clock > 0 {
		agent = *n.timed(n.share(n.clock-n.used[n.board.Turn()], 0, 0))
	}
	if n.depth > 0 {
		agent.Search = agent.Kind() // against a clock, the depth is only a cap
		agent.Depth = n.depth
	}
	return &agent
}

func (n *nboard) answer(ctx context.Context) {
	if len(n.board.Moves()) == 0 {
		n.say("=== PA")
		return
	}
	m, err := n.choose(ctx, n.limited(), n.position())
	n.complain(err)
	if err == nil {
		n.say("===", records.MoveGGF(n.board, m))
	}
}

func (n *nboard) hint(ctx context.Context, count int) {
	analyzer, err := n.limited().NewAnalyzer()
	if err != nil {
		n.complain(err)
		return
	}
	c := n.position()
	analysis, err := analyzer.Analyze(ctx, c)
	n.complain(err)
	lines := analysis.Lines
	if analysis.ByBook {
		n.say("book", records.MoveGGF(c, lines[0].Move), fmt.Sprintf("%.2f 0 %d", n.Agent.Value(lines[0].Score), analysis.Depth))
		lines, count = lines[1:], count-1
	}
	lines = slices.DeleteFunc(lines, func(l search.Line) bool { return l.Certainty == search.AtMost }) // the protocol has no bounds
	for _, line := range lines[:min(count, len(lines))] {
		value := n.Agent.Value(line.Score)
		if outcome, _, margin := line.Score.Outcome(); outcome != 0 {
			value = float64(margin)
		}
		depth := fmt.Sprint(analysis.Depth)
		switch {
		case line.Certainty == search.Solved && line.Margin != nil:
			depth = "100%"
		case line.Certainty == search.Solved:
			depth, value = "100%W", float64(cmp.Compare(line.Score, 0))
		}
		n.say("search", strings.Join(display.Line(c, line, records.MoveGGF), ""), fmt.Sprintf("%.2f 0 %s", value, depth))
	}
}
