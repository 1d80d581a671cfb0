// Package protocols lets other programs use an agent as an engine, over GTP, NBoard or UCI.
package protocols

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

// Engine is an agent with what it needs to serve.
type Engine struct {
	Game    *games.Game
	Agent   *agents.Agent
	Deepest int // the most plies that it searches against a clock
	Seed    uint64
	Version string
}

// session is one conversation.
type session struct {
	Engine
	board games.Cursor // with no draw rules: those are for the other side to claim
	moves uint64       // that it has chosen

	writing sync.Mutex
	out     io.Writer
}

// speaker answers the commands of one protocol.
type speaker interface {
	// hear returns false at the command to quit.
	hear(ctx context.Context, line string) bool
	// finish waits for any answer that is still owed.
	finish()
}

// Serve answers commands until the input ends, or one says to quit.
func (e Engine) Serve(ctx context.Context, protocol string, in io.Reader, out io.Writer) error {
	e.Agent = e.Agent.Remembering(e.Game)
	e.Agent.Options = e.Agent.Settled() // a clock lifts its depth only as far as Deepest
	s := &session{Engine: e, board: e.Game.WithoutDraws().NewCursor(), out: out}
	speaker := map[string]speaker{"gtp": &gtp{session: s}, "nboard": &nboard{session: s}, "uci": &uci{session: s}}[protocol]
	defer speaker.finish()
	for line, err := range files.Lines(ctx, in) {
		if err != nil || !speaker.hear(ctx, line) {
			return err
		}
	}
	return nil
}

func (s *session) say(words ...string) {
	s.writing.Lock()
	defer s.writing.Unlock()
	fmt.Fprintln(s.out, strings.Join(words, " "))
}

// command splits a line into its first word and the rest.
func command(line string) (name, rest string) {
	name, rest, _ = strings.Cut(strings.Join(strings.Fields(line), " "), " ")
	return strings.ToLower(name), rest
}

// position returns the game for searching: with the draw rules, unless it has gone on past one.
func (s *session) position() games.Cursor {
	c := s.Game.WithMaxPlies(games.PlyLimit).NewCursor()
	if c.Replay(s.board.Transcript()) != nil || len(c.Moves()) == 0 {
		c = s.Game.WithoutDraws().NewCursor()
		_ = c.Replay(s.board.Transcript()) // it was played under these rules
	}
	return c
}

// choose returns an agent's move in an unfinished position.
func (s *session) choose(ctx context.Context, agent *agents.Agent, c games.Cursor) (games.Move, error) {
	s.moves++
	return agent.Choose(ctx, c, random.Derive(s.Seed, s.moves, games.Digest(c)))
}

// chooseValued also returns what the agent makes of its move. It tells watch of each depth, and at least of one.
func (s *session) chooseValued(ctx context.Context, agent *agents.Agent, c games.Cursor, watch func(search.Analysis)) (search.Line, error) {
	var best *search.Line
	agent.Watch = func(a search.Analysis) {
		best = new(a.Lines[0])
		watch(a)
	}
	m, err := s.choose(ctx, agent, c)
	if err != nil {
		return search.Line{}, err
	}
	if best != nil && best.Move == m {
		return *best, nil
	}
	// No search chose it: it was forced, or came from a book, a solver or a random draw.
	glance := search.Analysis{Lines: []search.Line{{Move: m}}}
	if agent.Analyzes() {
		if glance, err = search.New(agent.Evaluator, search.Options{Depth: 1}, 0).Analyze(context.WithoutCancel(ctx), c); err != nil {
			return search.Line{}, err
		}
		glance.Lines = slices.DeleteFunc(glance.Lines, func(line search.Line) bool { return line.Move != m })
	}
	watch(glance)
	return glance.Lines[0], nil
}

// timed returns the agent for a move that may take some time, or its own limit if that is less.
func (s *session) timed(limit time.Duration) *agents.Agent {
	agent := *s.Agent
	if limit = max(limit, time.Millisecond); agent.Time == 0 || limit < agent.Time {
		agent.Time = limit
	}
	agent.Depth = s.Deepest
	return &agent
}

// share returns the time for one of some moves on a clock, or of the rest of the game if they are 0.
func (s *session) share(left, increment time.Duration, moves int) time.Duration {
	const (
		usualMoves = 30
		quickMoves = 4 // the last of a game, which take next to no time
		reserve    = 50 * time.Millisecond
	)
	if moves <= 0 {
		ownMoves := (s.board.Left() + 1) / 2
		moves = min(max(ownMoves-quickMoves, 2), usualMoves)
	}
	return min(left/time.Duration(moves)+increment*3/4, (left-reserve)*9/10)
}
