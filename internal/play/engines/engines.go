// Package engines plays through other people's programs, over GTP, NBoard, UCI or a pipe of JSON.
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
	begin  func(*Engine) dialogue
}{
	"gtp":    {begin: func(*Engine) dialogue { return new(gtp) }},
	"nboard": {family: "othello", begin: func(*Engine) dialogue { return new(nboard) }},
	"uci":    {family: "chess", begin: func(e *Engine) dialogue { return uci{e.Settings} }},
	Pipe:     {begin: func(*Engine) dialogue { return pipe{} }},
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
	Settings []Setting // over UCI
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

// Check starts an engine that has Settings, to learn whether it takes them.
func (e *Engine) Check(game *games.Game, limits Limits) error {
	if len(e.Settings) == 0 {
		return nil
	}
	p := e.NewPlayer("", limits)
	err := p.converse(context.Background(), game.NewCursor(), func() error { return nil })
	return errors.Join(err, p.Close())
}

// Fault is an engine's own failure to give a legal move.
type Fault struct{ error }

func (f Fault) Unwrap() error { return f.error }

// Player is an engine in one game. Its process starts at its first move, and ends when it is closed.
type Player struct {
	engine   *Engine
	name     string
	limits   Limits
	dialogue dialogue
	process  *process
}

// NewPlayer returns a player for one game.
func (e *Engine) NewPlayer(name string, limits Limits) *Player {
	return &Player{engine: e, name: name, limits: limits}
}

// Move asks the engine, unless it must pass.
func (p *Player) Move(ctx context.Context, c games.Cursor) (m games.Move, err error) {
	if games.MustPass(c) {
		return games.Pass, nil
	}
	var text string
	err = p.converse(ctx, c, func() (err error) {
		text, err = p.dialogue.ask(p.process, c, p.limits)
		return err
	})
	if err == nil {
		if m, err = c.ParseMove(text); err != nil {
			err = fmt.Errorf("the engine played an illegal move at ply %d: %w", len(c.History())+1, err)
		}
	}
	if err != nil {
		_ = p.Close() // which cannot fail
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		return 0, Fault{err}
	}
	if p.engine.Protocol == Pipe {
		idle.put(p.key(), p.process)
		p.process, p.dialogue = nil, nil
	}
	return m, nil
}

// key tells apart the agents whose processes wait between moves.
func (p *Player) key() string { return fmt.Sprintf("%q %q", p.name, p.engine.command) }

// converse starts and greets the engine if need be, and gives it and talk one timeout.
func (p *Player) converse(ctx context.Context, c games.Cursor, talk func() error) (err error) {
	advice, shownAs := "if it is only slow, raise the option timeout", ""
	if p.engine.Protocol == Pipe {
		advice, shownAs = "it must flush its output after each line, as print(…, flush=True) does; "+advice, p.name
		p.process = idle.take(p.key())
	}
	if p.process == nil {
		if p.process, err = start(p.engine.command, shownAs); err != nil {
			return fmt.Errorf("the engine cannot be started: %w", err)
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, p.limits.Timeout, fmt.Errorf("it gave no answer in %v: %s", p.limits.Timeout, advice))
	defer cancel()
	stopWatching := p.process.watch(ctx)
	if p.dialogue == nil {
		p.dialogue = protocols[p.engine.Protocol].begin(p.engine)
		err = p.dialogue.greet(p.process, c)
	}
	if err == nil {
		err = talk()
	}
	if !stopWatching() {
		err = context.Cause(ctx)
	}
	if err != nil {
		return fmt.Errorf("the engine failed at %.40q: %w", p.process.asked, err)
	}
	return nil
}

// Close ends the engine's process, with any that it started.
func (p *Player) Close() error {
	if p.process != nil {
		p.process.end()
	}
	p.process, p.dialogue = nil, nil
	return nil
}
