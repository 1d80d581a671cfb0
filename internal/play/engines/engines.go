// Package engines plays through other people's programs, over GTP, NBoard, UCI or a pipe of JSON.
package engines

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/search"
)

// Limits say how long an engine thinks, and how long it is waited for.
type Limits struct {
	Depth   int
	Time    time.Duration // over UCI
	Timeout time.Duration
}

// dialogue is the conversation with one process in a protocol.
type dialogue interface {
	// greet comes once, when the process has started.
	greet(*process) error
	// newGame gives the engine the first position of a game.
	newGame(*process, games.Cursor) error
	// ask returns the engine's move as it wrote it.
	ask(*process, games.Cursor, Limits) (string, error)
}

var protocols = map[string]struct {
	family string // the games that it is made for, in words; "" if a game need not declare it
	begin  func(*Engine) dialogue
}{
	"gtp":    {begin: func(*Engine) dialogue { return new(gtp) }},
	"nboard": {family: "othello", begin: func(*Engine) dialogue { return new(nboard) }},
	"uci":    {family: "chess and its variants", begin: func(e *Engine) dialogue { return uci{e.Settings, e.game.UCIVariant()} }},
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
	game     *games.Game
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
	e := &Engine{Protocol: protocol, game: game}
	for _, w := range word.FindAllString(command, -1) {
		e.command = append(e.command, quoted.ReplaceAllString(w, "$1$2"))
	}
	if len(e.command) == 0 {
		return nil, errors.New("the engine's command is missing")
	}
	_, err := exec.LookPath(e.command[0])
	if errors.Is(err, exec.ErrNotFound) {
		if path, missing := exec.LookPath(filepath.Join(debianGames, e.command[0])); missing == nil {
			e.command[0], err = path, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the engine cannot be started: %w", err)
	}
	return e, nil
}

// debianGames is where Debian installs engines. The PATH of root, of a service and of a container lacks it.
const debianGames = "/usr/games"

// Check starts a UCI engine that is given Settings or a variant, to learn whether it takes them.
func (e *Engine) Check(limits Limits) error {
	if e.Protocol != "uci" || len(e.Settings) == 0 && e.game.UCIVariant().Name == "" {
		return nil
	}
	p := e.NewPlayer("", limits)
	defer p.end()
	return p.converse(context.Background(), e.game.NewCursor(), func() error { return nil })
}

// Fault is an engine's own failure to give a legal move.
type Fault struct{ error }

func (f Fault) Unwrap() error { return f.error }

// Player is an engine in one game. At its first move it takes a process that an earlier game has left, or else starts one.
type Player struct {
	engine  *Engine
	name    string
	limits  Limits
	running *running // nil before its first move
}

// NewPlayer returns a player for one game.
func (e *Engine) NewPlayer(name string, limits Limits) *Player {
	return &Player{engine: e, name: name, limits: limits}
}

// Move asks the engine, unless it must pass. After a [Fault] the process is ended.
func (p *Player) Move(ctx context.Context, c games.Cursor) (m games.Move, err error) {
	if games.MustPass(c) {
		return games.Pass, nil
	}
	var text string
	err = p.converse(ctx, c, func() (err error) {
		text, err = p.running.ask(p.running.process, c, p.limits)
		return err
	})
	if err == nil {
		m, err = c.ParseMove(text)
		if err != nil && records.IsResignation(text) {
			return 0, search.ErrResign
		} else if err != nil {
			err = fmt.Errorf("the engine played an illegal move at ply %d: %w", len(c.History())+1, err)
		}
	}
	if err != nil {
		p.end()
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		return 0, Fault{err}
	}
	if p.engine.Protocol == Pipe { // which needs no memory of the game
		return m, p.Close()
	}
	return m, nil
}

// key tells apart the agents whose processes cannot stand in for each other.
func (p *Player) key() string {
	e := p.engine
	return fmt.Sprintf("%q %q %q %q %q", p.name, e.game.Name(), e.Protocol, e.command, e.Settings)
}

// converse starts the engine and tells it of the game if need be, and gives that and talk one timeout.
func (p *Player) converse(ctx context.Context, c games.Cursor, talk func() error) (err error) {
	advice, shownAs := "if it is only slow, raise the option timeout", ""
	if p.engine.Protocol == Pipe {
		advice, shownAs = "it must flush its output after each line, as print(…, flush=True) does; "+advice, p.name
	}
	isNewGame := p.running == nil
	if isNewGame {
		p.running = idle.take(p.key())
	}
	isNewProcess := p.running == nil
	if isNewProcess {
		process, err := start(p.engine.command, shownAs)
		if err != nil {
			return fmt.Errorf("the engine cannot be started: %w", err)
		}
		p.running = &running{process, protocols[p.engine.Protocol].begin(p.engine)}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, p.limits.Timeout, fmt.Errorf("it gave no answer in %v: %s", p.limits.Timeout, advice))
	defer cancel()
	process := p.running.process
	stopWatching := process.watch(ctx)
	if isNewProcess {
		err = p.running.greet(process)
	}
	if err == nil && isNewGame {
		err = p.running.newGame(process, c)
	}
	if err == nil {
		err = talk()
	}
	if !stopWatching() {
		err = context.Cause(ctx)
	}
	if err != nil {
		return fmt.Errorf("the engine failed at %.40q: %w", process.asked, err)
	}
	return nil
}

// Close leaves the engine's process to wait for another game, or for [EndIdle].
func (p *Player) Close() error {
	if p.running != nil {
		idle.put(p.key(), p.running)
	}
	p.running = nil
	return nil
}

// end ends the engine's process, with any that it started.
func (p *Player) end() {
	if p.running != nil {
		p.running.process.end()
	}
	p.running = nil
}
