package protocols

import (
	"cmp"
	"context"
	"fmt"
	"math"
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

	mayPonder bool   // the other side wants to know which reply is expected
	hit       func() // if it is pondering, starts the clock
}

func (u *uci) hear(ctx context.Context, line string) bool {
	name, rest := command(line)
	switch name {
	case "uci":
		u.say("id name Spar", u.Version)
		u.say("id author the Spar project")
		u.say("option name Hash type spin default", fmt.Sprint(cmp.Or(u.Agent.Table, search.DefaultTable)), "min 1 max", fmt.Sprint(search.MaxTable))
		u.say("option name Threads type spin default", fmt.Sprint(max(u.Agent.Threads, 1)), "min 1 max", fmt.Sprint(search.MaxThreads))
		u.say("option name Ponder type check default false")
		if variant := u.Game.UCIVariant().Name; variant != "" {
			u.say("option name UCI_Variant type combo default", variant, "var", variant)
		}
		u.say("uciok")
	case "isready":
		u.say("readyok")
	case "stop":
		u.stop()
	case "ponderhit":
		if u.hit != nil {
			u.hit()
		}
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
		u.start(ctx, strings.Fields(rest))
	}
	return name != "quit"
}

// start begins a search. One that ponders has no clock, and gives no move, until the expected reply is played.
func (u *uci) start(ctx context.Context, words []string) {
	agent, mayAnswer := u.limited(words), make(chan struct{})
	limit, ponders := agent.Time, slices.Contains(words, "ponder")
	u.endless, u.hit = ponders || slices.Contains(words, "infinite"), nil
	if u.endless {
		agent.Time = 0
	} else {
		close(mayAnswer)
	}
	u.think(ctx, func(ctx context.Context) { u.answer(ctx, agent, mayAnswer) })
	if ponders && !slices.Contains(words, "infinite") {
		cancel := u.cancel
		u.hit = func() {
			u.endless, u.hit = false, nil
			close(mayAnswer)
			if limit > 0 {
				time.AfterFunc(limit, func() { cancel(search.ErrStop) })
			}
		}
	}
}

func (u *uci) setOption(text string) {
	if value, isPonder := strings.CutPrefix(strings.ToLower(text), "name ponder value "); isPonder {
		u.clear()
		u.mayPonder = value == "true"
	}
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
	u.lost = nil
	if strings.TrimSpace(position) == "startpos" {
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
	if slices.Contains(words, "infinite") {
		agent = u.timed(time.Hour) // so that it searches as against a clock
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

func (u *uci) inform(c games.Cursor, a search.Analysis) {
	const largest = 2e4 // centipawns, beyond which programs read a mate
	line := a.Lines[0]
	score := fmt.Sprint("cp ", int(math.Round(min(max(100*u.Agent.Value(line.Score), -largest), largest))))
	if outcome, plies, _ := line.Score.Outcome(); outcome != 0 {
		score = fmt.Sprint("mate ", outcome*((plies+1)/2))
	}
	if line.Certainty == search.AtLeast {
		score += " lowerbound"
	}
	u.say(fmt.Sprintf("info depth %d score %s nodes %d time %d pv", a.Depth, score, a.Nodes, a.Elapsed.Milliseconds()),
		strings.Join(display.Line(c, line, uciMove), " "))
}

func (u *uci) answer(ctx context.Context, agent *agents.Agent, mayAnswer <-chan struct{}) {
	c, text := u.position(), "0000" // UCI's word for no move
	switch {
	case u.lost != nil:
	case len(c.Moves()) == 0 && c.Result().Winner != games.Nobody:
		u.say("info depth 0 score mate 0")
	case len(c.Moves()) == 0:
		u.say("info depth 0 score cp 0")
	default:
		line, err := u.chooseValued(ctx, agent, c, func(a search.Analysis) { u.inform(c, a) })
		if err != nil {
			u.say("info string", err.Error())
			break
		}
		moves := display.Line(c, line, uciMove)
		text = moves[0]
		if u.mayPonder && len(moves) > 1 {
			text += " ponder " + moves[1]
		}
	}
	select {
	case <-mayAnswer:
	case <-ctx.Done():
	}
	u.say("bestmove", text)
}

func uciMove(c games.Cursor, m games.Move) string { return c.Game().UCIVariant().Move(c.MoveText(m)) }
