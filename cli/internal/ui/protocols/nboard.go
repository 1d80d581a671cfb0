package protocols

import (
	"cmp"
	"context"
	"fmt"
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
	depth  int // 0 until it is set
	clocks [2]ggfClock
	lost   error // why the board is not the one that the other side has
}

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
		n.lost = n.setGame(rest)
		err = n.lost
	case "move":
		n.lost = cmp.Or(n.lost, n.move(rest))
		err = n.lost
	case "go":
		err = n.thinkIfKnown(ctx, n.answer)
	case "hint":
		count, _ := strconv.Atoi(rest)
		err = n.thinkIfKnown(ctx, func(ctx context.Context) { n.hint(ctx, max(count, 1)) })
	case "analyze":
		err = n.thinkIfKnown(ctx, n.analyze)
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

func (n *nboard) thinkIfKnown(ctx context.Context, work func(context.Context)) error {
	if n.lost != nil {
		return fmt.Errorf("there is no game until the next set game: %w", n.lost)
	}
	n.think(ctx, work)
	return nil
}

func (n *nboard) setGame(text string) error {
	n.clocks = clocksOf(text)
	_, err := records.ParseGGF(n.board, text)
	return err
}

func (n *nboard) move(text string) error {
	square, _, _ := strings.Cut(text, "/")
	if len(n.board.Moves()) == 0 && strings.HasPrefix(strings.ToLower(square), "pa") || records.IsResignation(square) {
		return nil
	}
	if err := n.board.PushLine(square); err != nil {
		return err
	}
	n.clocks[n.board.Turn().Other()].spend(text)
	return nil
}

// deepened returns an agent with the depth that was set.
func (n *nboard) deepened(agent agents.Agent) *agents.Agent {
	if n.depth > 0 {
		agent.Search = agent.Kind() // against a clock, the depth is only a cap
		agent.Depth = n.depth
	}
	return &agent
}

// discs returns a line's value, which for a finished game is its margin.
func (n *nboard) discs(line search.Line) float64 {
	outcome, _, margin := line.Score.Outcome()
	switch {
	case line.Certainty == search.Solved && line.Margin == nil:
		return float64(cmp.Compare(line.Score, 0))
	case outcome != 0:
		return float64(margin)
	}
	return n.Agent.Value(line.Score)
}

// answer gives its time too, since that is the only way in which NBoard runs its clock down.
func (n *nboard) answer(ctx context.Context) {
	began, agent := time.Now(), n.Agent
	if len(n.board.Moves()) == 0 {
		n.say("=== PA")
		return
	}
	if clock := n.clocks[n.board.Turn()]; clock.runs {
		agent = n.timed(n.share(clock.left, clock.increment, 0))
	}
	line, err := n.chooseValued(ctx, n.deepened(*agent), n.position(), func(search.Analysis) {})
	n.complain(err)
	if err == nil {
		n.say("===", fmt.Sprintf("%s/%.2f/%.3f", records.MoveGGF(n.board, line.Move), n.discs(line), time.Since(began).Seconds()))
	}
}

// values analyzes a position with no regard to the clock. A depth that reaches the end of the game solves it.
func (n *nboard) values(ctx context.Context, c games.Cursor) (search.Analysis, error) {
	agent := n.deepened(*n.Agent)
	analyzer, err := agent.NewAnalyzer()
	if err != nil {
		return search.Analysis{}, err
	}
	if len(c.Moves()) > 0 && c.Left() <= agent.Depth && agent.Time == 0 && agent.Nodes == 0 {
		return search.SolveOrAnalyze(ctx, c, analyzer, agent.Options)
	}
	return analyzer.Analyze(ctx, c)
}

func (n *nboard) hint(ctx context.Context, count int) {
	c := n.position()
	analysis, err := n.values(ctx, c)
	n.complain(err)
	lines := analysis.Lines
	if analysis.ByBook {
		n.say("book", records.MoveGGF(c, lines[0].Move), fmt.Sprintf("%.2f 0 %d", n.discs(lines[0]), analysis.Depth))
		lines, count = lines[1:], count-1
	}
	lines = slices.DeleteFunc(lines, func(l search.Line) bool { return l.Certainty == search.AtMost }) // the protocol has no bounds
	for _, line := range lines[:min(count, len(lines))] {
		depth := fmt.Sprint(analysis.Depth)
		switch {
		case line.Certainty == search.Solved && line.Margin != nil:
			depth = "100%"
		case line.Certainty == search.Solved:
			depth = "100%W"
		}
		n.say("search", strings.Join(display.Line(c, line, records.MoveGGF), ""), fmt.Sprintf("%.2f 0 %s", n.discs(line), depth))
	}
}

// analyze values each position of the game from the last to the first. NBoard plots the values as they come, so they are Black's.
func (n *nboard) analyze(ctx context.Context) {
	for c := n.position(); ctx.Err() == nil; c.Pop() {
		analysis, err := n.values(ctx, c)
		if err != nil {
			n.complain(err)
			return
		}
		_, margin := c.Result().For(c.Turn())
		value := float64(margin)
		if len(analysis.Lines) > 0 {
			value = n.discs(analysis.Lines[0])
		}
		if c.Turn() == games.Second && value != 0 { // a draw has no sign
			value = -value
		}
		n.say(fmt.Sprintf("analysis %d %.2f", len(c.History()), value))
		if len(c.History()) == 0 {
			return
		}
	}
}
