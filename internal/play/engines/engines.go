// Package engines plays through other people's programs, over GTP, NBoard or UCI.
package engines

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/spar/spar/games"
)

// Limits say how long an engine thinks, and how long it is waited for.
type Limits struct {
	Depth   int
	Time    time.Duration // over UCI
	Timeout time.Duration
}

// dialogue is one game's conversation in a protocol.
type dialogue interface {
	greet(*process, games.Cursor) error
	// ask returns the engine's move as it wrote it.
	ask(*process, games.Cursor, Limits) (string, error)
}

var protocols = map[string]struct {
	family string // the games that it is made for, in words; "" if a game need not declare it
	begin  func() dialogue
}{
	"gtp":    {begin: func() dialogue { return new(gtp) }},
	"nboard": {family: "othello", begin: func() dialogue { return new(nboard) }},
	"uci":    {family: "chess", begin: func() dialogue { return uci{} }},
}

// Speaks finds why a game cannot be played over a protocol.
func Speaks(protocol string, game *games.Game) error {
	p, known := protocols[protocol]
	if !known {
		return fmt.Errorf("the protocols are gtp, nboard and uci, not %.20q", protocol)
	}
	if p.family != "" && !game.HasProtocol(games.Protocol(protocol)) {
		return fmt.Errorf("%s is for %s, and the game %q does not declare it: use gtp", protocol, p.family, game.Name())
	}
	return nil
}

// Is reports whether a name is written PROTOCOL:COMMAND.
func Is(name string) bool {
	protocol, _, found := strings.Cut(name, ":")
	return found && protocols[protocol].begin != nil
}

// Engine is a program that can be started.
type Engine struct {
	Protocol string
	command  []string
}

var (
	quoted = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
	word   = regexp.MustCompile(`("[^"]*"|'[^']*'|\S)+`)
)

// Find returns the engine for a name of which [Is] holds. Quotes group its words, and nothing else
// has the meaning that a shell gives it.
func Find(game *games.Game, name string) (*Engine, error) {
	protocol, command, _ := strings.Cut(name, ":")
	if err := Speaks(protocol, game); err != nil {
		return nil, err
	}
	e := &Engine{Protocol: protocol}
	for _, w := range word.FindAllString(command, -1) {
		e.command = append(e.command, quoted.ReplaceAllString(w, "$1$2"))
	}
	if len(e.command) == 0 {
		return nil, errors.New("the engine's command is missing")
	}
	if _, err := exec.LookPath(e.command[0]); err != nil {
		return nil, fmt.Errorf("the engine cannot be started: %w", err)
	}
	return e, nil
}

// Player is an engine in one game. Its process starts at its first move, and ends when it is closed.
type Player struct {
	engine   *Engine
	limits   Limits
	dialogue dialogue
	process  *process
}

// NewPlayer returns a player for one game.
func (e *Engine) NewPlayer(limits Limits) *Player { return &Player{engine: e, limits: limits} }

// Move asks the engine, unless it must pass.
func (p *Player) Move(ctx context.Context, c games.Cursor) (m games.Move, err error) {
	if games.MustPass(c) {
		return games.Pass, nil
	}
	if p.process == nil {
		if p.process, err = start(p.engine.command); err != nil {
			return 0, fmt.Errorf("the engine cannot be started: %w", err)
		}
	}
	silent := fmt.Errorf("it gave no answer in %v: if it is only slow, raise the option timeout", p.limits.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, p.limits.Timeout, silent)
	defer cancel()
	defer p.process.watch(ctx)()
	if p.dialogue == nil {
		p.dialogue = protocols[p.engine.Protocol].begin()
		err = p.dialogue.greet(p.process, c)
	}
	var text string
	if err == nil {
		text, err = p.dialogue.ask(p.process, c, p.limits)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return 0, fmt.Errorf("the engine failed at %.40q: %w", p.process.asked, err)
	}
	if m, err = c.ParseMove(text); err != nil {
		return 0, fmt.Errorf("the engine played an illegal move at ply %d: %w", len(c.History())+1, err)
	}
	return m, nil
}

// Close ends the engine's process, with any that it started.
func (p *Player) Close() error {
	if p.process != nil {
		p.process.end()
	}
	p.process, p.dialogue = nil, nil
	return nil
}
