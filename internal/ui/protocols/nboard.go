package protocols

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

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

// options returns the agent's, with the depth that was set, and no more time than the clock allows.
func (n *nboard) options() search.Options {
	options := n.Agent.Options
	if n.clock > 0 {
		options.Time = n.timed(share(n.clock-n.used[n.board.Turn()], 0, n.board.Left()/2+1)).Time
	}
	if n.depth > 0 {
		options.Depth = n.depth
	}
	return options
}

func (n *nboard) answer(ctx context.Context) {
	if len(n.board.Moves()) == 0 {
		n.say("=== PA")
		return
	}
	agent := *n.Agent
	agent.Options = n.options()
	m, err := n.choose(ctx, &agent, n.position())
	if n.complain(err); err == nil {
		n.say("===", records.MoveGGF(n.board, m))
	}
}

func (n *nboard) hint(ctx context.Context, count int) {
	if n.Agent.Evaluator == nil {
		n.complain(errors.New("this agent puts no value on moves"))
		return
	}
	c := n.position()
	analysis, err := search.New(n.Agent.Evaluator, n.options(), 0).Analyze(ctx, c)
	n.complain(err)
	for _, line := range analysis.Lines[:min(count, len(analysis.Lines))] {
		value := line.Score.Value(n.Agent.Evaluator)
		if outcome, _, margin := line.Score.Outcome(); outcome != 0 {
			value = float64(margin)
		}
		n.say("search", strings.Join(display.Line(c, line, records.MoveGGF), ""), fmt.Sprintf("%.2f 0 %d", value, analysis.Depth))
	}
}
