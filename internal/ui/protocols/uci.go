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
	"github.com/spar/spar/search"
)

type uci struct {
	*session
	thinker
	endless bool  // the search waits to be stopped
	lost    error // why the last position could not be set up
}

func (u *uci) hear(ctx context.Context, line string) bool {
	name, rest := command(line)
	switch name {
	case "uci":
		u.say("id name Spar", u.Version)
		u.say("id author the Spar project")
		u.say("option name Hash type spin default", fmt.Sprint(cmp.Or(u.Agent.Table, search.DefaultTable)), "min 1 max", fmt.Sprint(search.MaxTable))
		u.say("option name Threads type spin default", fmt.Sprint(max(u.Agent.Threads, 1)), "min 1 max", fmt.Sprint(search.MaxThreads))
		u.say("uciok")
	case "isready":
		u.say("readyok")
	case "stop", "ponderhit":
		u.stop()
	case "quit":
		u.clear()
	case "setoption":
		u.setOption(rest)
	case "ucinewgame":
		u.setUp("startpos")
	case "position":
		u.setUp(rest)
	case "go":
		u.clear()
		agent := u.limited(strings.Fields(rest))
		u.think(ctx, func(ctx context.Context) { u.answer(ctx, agent) })
	}
	return name != "quit"
}

func (u *uci) setOption(text string) {
	var name string
	var value int
	if _, err := fmt.Sscanf(strings.ToLower(text), "name %s value %d", &name, &value); err != nil {
		return
	}
	u.clear()
	switch name {
	case "hash":
		u.Agent.Table = min(max(value, 1), search.MaxTable)
	case "threads":
		u.Agent.Threads = min(max(value, 1), search.MaxThreads)
		if value > 1 && u.Agent.Kind() != search.Selective {
			u.say("info string Threads has no effect on an exact search")
		}
	}
}

// clear makes way for the next command.
func (u *uci) clear() {
	if u.endless {
		u.stop()
	}
	u.hurry()
}

func (u *uci) finish() {
	if u.endless {
		u.stop()
	}
	u.thinker.finish()
}

func (u *uci) setUp(text string) {
	u.clear()
	position, moves, _ := strings.Cut(text, "moves")
	if u.lost = nil; strings.TrimSpace(position) == "startpos" {
		u.board.Reset()
	} else {
		u.lost = u.board.Load(strings.TrimPrefix(position, "fen"))
	}
	if u.lost == nil {
		u.lost = u.board.PushLine(moves)
	}
	if u.lost != nil {
		u.say("info string", u.lost.Error())
	}
}

// limited returns the agent with the limits of a go command.
func (u *uci) limited(words []string) *agents.Agent {
	number := func(name string) (n int, given bool) {
		if i := slices.Index(words, name); i >= 0 && i+1 < len(words) {
			n, _ = strconv.Atoi(words[i+1])
			return min(max(n, 0), 1<<40), true
		}
		return 0, false
	}
	agent, side := new(*u.Agent), "wb"[u.board.Turn():][:1]
	if left, ok := number(side + "time"); ok {
		increment, _ := number(side + "inc")
		moves, _ := number("movestogo")
		agent = u.timed(u.share(time.Duration(left)*time.Millisecond, time.Duration(increment)*time.Millisecond, moves))
	}
	if limit, ok := number("movetime"); ok {
		agent = u.timed(time.Duration(limit) * time.Millisecond)
	}
	if u.endless = slices.Contains(words, "infinite") || slices.Contains(words, "ponder"); u.endless {
		agent = u.timed(time.Hour)
		agent.Search, agent.Time = agent.Kind(), 0 // it searches as against a clock, until it is stopped
	}
	agent.Search = agent.Kind() // against a clock, the limits below are only caps
	if nodes, ok := number("nodes"); ok {
		agent.Depth, agent.Nodes = u.Deepest, max(nodes, 1)
	}
	if moves, ok := number("mate"); ok {
		agent.Depth = max(2*moves-1, 1)
	}
	if depth, ok := number("depth"); ok {
		agent.Depth = max(depth, 1)
	}
	return agent
}

func (u *uci) answer(ctx context.Context, agent *agents.Agent) {
	c, text := u.position(), "0000" // UCI's word for no move
	agent.Watch = func(a search.Analysis) {
		score := fmt.Sprintf("cp %.0f", min(max(100*agent.Value(a.Lines[0].Score), -2e4), 2e4))
		if outcome, plies, _ := a.Lines[0].Score.Outcome(); outcome != 0 {
			score = fmt.Sprint("mate ", outcome*((plies+1)/2))
		}
		if a.Lines[0].Certainty == search.AtLeast {
			score += " lowerbound"
		}
		u.say(fmt.Sprintf("info depth %d score %s nodes %d time %d pv", a.Depth, score, a.Nodes, a.Elapsed.Milliseconds()),
			strings.Join(display.Line(c, a.Lines[0], games.Cursor.MoveText), " "))
	}
	if u.lost == nil && len(c.Moves()) > 0 {
		if m, err := u.choose(ctx, agent, c); err != nil {
			u.say("info string", err.Error())
		} else {
			text = c.MoveText(m)
		}
	}
	if u.endless {
		<-ctx.Done()
	}
	u.say("bestmove", text)
}
