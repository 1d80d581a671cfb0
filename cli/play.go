//go:build !js

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

func (p *program) playCommand() *urfave.Command {
	return &urfave.Command{
		Name: "play", ArgsUsage: "GAME [AGENT]",
		Usage:       "play an agent, by default wpc, in the terminal",
		Description: "Type a move, or undo, hint or quit.",
		Flags: append(positionFlags(), depthFlag(),
			textFlag("side", "first", "play as `SIDE`: first, second, or its name in the game"),
			numberFlag("seed", -1, 0, int(^uint(0)>>1), "make the agent's random choices from `N`, instead of anew each time")),
		Action: p.withGame(p.playInTerminal),
	}
}

// sitting is a game between a person and an agent.
type sitting struct {
	games.Cursor
	agent  *agents.Agent
	person games.Side
	seed   uint64
	turns  []int // the plies at which the person chose a move
	out    io.Writer
	colour bool

	hasResignation bool
}

func (p *program) playInTerminal(c *urfave.Context, game *games.Game) error {
	agent, err := p.soleAgent(c, game, cmp.Or(c.Args().Get(1), "wpc"))
	if err != nil {
		return err
	}
	sides := []string{"first", "second", strings.ToLower(game.SideName(games.First)), strings.ToLower(game.SideName(games.Second))}
	side := slices.Index(sides, strings.ToLower(c.String("side")))
	if side < 0 {
		return wrongCall{suggest.Unknown("side", c.String("side"), sides)}
	}
	s := &sitting{agent: agent, person: games.Side(side % 2), seed: rand.Uint64(), out: p.stdout, colour: isTerminal(p.stdout) && os.Getenv("NO_COLOR") == ""}
	if c.IsSet("seed") {
		s.seed = uint64(get[int](c, "seed"))
	}
	if s.Cursor, err = position(c, game); err != nil {
		return err
	}
	s.say("You are ", game.SideName(s.person), ", against ", agent.Name, ". Type a move, or undo, hint or quit.")
	if err := s.advance(c.Context); err != nil || s.isOver() {
		return err
	}
	for line, err := range files.Lines(c.Context, p.stdin) {
		if line = strings.TrimSpace(line); err != nil || slices.Contains([]string{"quit", "exit", "q"}, strings.ToLower(line)) {
			return err
		}
		if err := s.obey(c.Context, line); err != nil || s.isOver() {
			return err
		}
	}
	return nil
}

func (s *sitting) isOver() bool { return s.hasResignation || len(s.Moves()) == 0 }

func (s *sitting) resign(side games.Side) {
	s.hasResignation = true
	s.say("The game is over. ", s.Game().SideName(side), " resigns, and ", s.Game().SideName(side.Other()), " wins.")
}

func (s *sitting) say(words ...string) { fmt.Fprintln(s.out, printable(strings.Join(words, ""))) }

func (s *sitting) obey(ctx context.Context, line string) error {
	switch strings.ToLower(line) {
	case "", "help", "?":
		s.say("Type a move, or undo, hint or quit.")
	case "hint":
		adviser := *s.agent
		if !adviser.Analyzes() {
			adviser = agents.Agent{Evaluator: opponents.WPC(s.Game())}
		}
		adviser.SecondBest, adviser.Epsilon = 0, 0
		m, err := adviser.Choose(ctx, s.Cursor, s.seed)
		if err != nil {
			return err
		}
		s.say("Hint: ", s.MoveText(m))
	case "resign":
		s.resign(s.person)
		return nil
	case "undo":
		last := len(s.turns) - 1
		if last < 0 {
			s.say("There is nothing to undo.")
			break
		}
		for len(s.History()) > s.turns[last] {
			s.Pop()
		}
		s.turns = s.turns[:last]
		return s.advance(ctx)
	default:
		m, err := s.ParseMove(line)
		if err != nil {
			s.say(err.Error())
			break
		}
		s.turns = append(s.turns, len(s.History()))
		s.Push(m)
		return s.advance(ctx)
	}
	fmt.Fprint(s.out, "> ")
	return nil
}

// advance plays on until the person has a choice, and shows the board.
func (s *sitting) advance(ctx context.Context) error {
	var touched []int
	for len(s.Moves()) > 0 && (s.Turn() != s.person || games.MustPass(s.Cursor)) {
		if games.MustPass(s.Cursor) {
			s.say(s.Game().SideName(s.Turn()), " has no move, and passes.")
			s.Push(games.Pass)
			continue
		}
		m, err := s.agent.Choose(ctx, s.Cursor, random.Derive(s.seed, uint64(len(s.History()))))
		if errors.Is(err, search.ErrResign) {
			s.resign(s.Turn())
			return nil
		}
		if err != nil {
			return err
		}
		s.say(s.Game().SideName(s.Turn()), " plays ", s.MoveText(m), ".")
		touched = s.MoveCells(m)
		s.Push(m)
	}
	fmt.Fprint(s.out, "\n", s.diagram(touched), "\n")
	if len(s.Moves()) == 0 {
		s.say("The game is over. ", display.Verdict(s.Cursor))
		return nil
	}
	var legal []string
	for _, m := range s.Moves() {
		legal = append(legal, s.MoveText(m))
	}
	s.say("Your moves: ", games.Listed(legal))
	fmt.Fprint(s.out, "> ")
	return nil
}

// diagram gives each side a colour, and shows the agent's last move in reverse.
func (s *sitting) diagram(touched []int) string {
	occupants := games.Occupants(s.Cursor)
	return display.Diagram(s.Cursor, func(cell int, symbol string) string {
		if !s.colour {
			return symbol
		}
		style := "1" // of a count
		if cell < len(occupants) {
			style = [...]string{"1;36", "1;33", "2"}[occupants[cell].Owner]
		}
		if slices.Contains(touched, cell) {
			style += ";7"
		}
		return "\x1b[" + style + "m" + symbol + "\x1b[0m"
	})
}
