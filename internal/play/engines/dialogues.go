package engines

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/internal/formats/records"
)

// Colour returns GTP's name for a side. First is black, unless the game calls it White.
func Colour(game *games.Game, side games.Side) string {
	if (side == games.First) == (game.SideName(games.First) == "White") {
		return "white"
	}
	return "black"
}

func ggf(c games.Cursor, t games.Transcript) (string, error) {
	text, err := records.GGF.Text(c.Game(), records.Record{Transcript: t})
	return strings.TrimSpace(string(text)), err
}

type gtp struct {
	known int // the plies that the engine has on its board
}

func (*gtp) order(p *process, command string) (string, error) {
	p.send(command)
	reply, err := p.await("=", "?")
	if err != nil {
		return "", err
	}
	if reply[0] == '?' {
		return "", fmt.Errorf("it refused: %.80s", strings.TrimSpace(reply[1:]))
	}
	return strings.TrimSpace(reply[1:]), nil
}

// setUpCommands returns the commands that give an engine the game's first position.
func (g *gtp) setUpCommands(p *process, c games.Cursor) (commands []string, err error) {
	game, start := c.Game(), c.Transcript().Start
	if game.HasProtocol(games.HTP) {
		return setUpHTP(c), nil
	}
	if game.Size() > 0 {
		commands = append(commands, fmt.Sprint("boardsize ", game.Size()))
	}
	commands = append(commands, "clear_board")
	if start == "" {
		return commands, nil
	}
	if !game.HasFormat(games.GGF) {
		return append(commands, "set_position "+start), nil
	}
	// GTP itself has no way to give a position.
	for _, command := range []string{"set_position", "grhino-setup_board"} {
		if known, _ := g.order(p, "known_command "+command); known == "true" {
			return append(commands, command+" "+start), nil
		}
	}
	way := game.NewCursor()
	if tries := mostTries; !reach(way, start, &tries) {
		return nil, errors.New("it takes no positions, and no moves were found that lead to this one: give the openings as moves")
	}
	display.Retell(way, 0, func(m games.Move) {
		if m != games.Pass {
			commands = append(commands, "play "+Colour(game, way.Turn())+" "+way.MoveText(m))
		}
	})
	return commands, nil
}

// setUpHTP gives a first position stone by stone, since HTP takes them in any order.
func setUpHTP(c games.Cursor) []string {
	game := c.Game()
	commands := []string{fmt.Sprintf("boardsize %d %[1]d", game.Size()), "clear_board"}
	stones := records.Stones(c.Transcript().Start)
	for i, cell := range game.Board().Cells {
		if len(stones) > 0 && stones.At(i) != games.Nobody {
			commands = append(commands, "play "+Colour(game, stones.At(i))+" "+cell.Name)
		}
	}
	return commands
}

// mostTries take about a second, and find the way to a position with some 16 discs.
const mostTries = 2_000_000

// reach plays moves that lead to a position of Othello. Each must be on a square that is taken in the end.
func reach(c games.Cursor, position string, tries *int) bool {
	if c.Text() == position {
		return true
	}
	for _, m := range c.Moves() {
		if *tries <= 0 || m != games.Pass && position[c.MoveCells(m)[0]] == '-' {
			continue
		}
		*tries--
		c.Push(m)
		if reach(c, position, tries) {
			return true
		}
		c.Pop()
	}
	return false
}

func (*gtp) greet(*process) error { return nil }

func (g *gtp) newGame(p *process, c games.Cursor) error {
	g.known = 0
	commands, err := g.setUpCommands(p, c)
	if err != nil {
		return err
	}
	for _, command := range commands {
		if _, err := g.order(p, command); err != nil {
			return err
		}
	}
	return nil
}

func (g *gtp) ask(p *process, c games.Cursor, _ Limits) (move string, err error) {
	display.Retell(c, g.known, func(m games.Move) {
		if err == nil && m != games.Pass { // engines pass by themselves, and some refuse to be told
			_, err = g.order(p, "play "+Colour(c.Game(), c.Turn())+" "+c.MoveText(m))
		}
	})
	if err != nil {
		return "", err
	}
	g.known = len(c.History()) + 1 // it plays its own move too
	return g.order(p, "genmove "+Colour(c.Game(), c.Turn()))
}

type nboard struct{ depth int } // the last that it was told, since NTest takes long over each

func (*nboard) greet(p *process) error {
	p.send("nboard 2", "ping 1")
	_, err := p.await("pong 1")
	return err
}

// newGame has nothing to do, since each question gives the whole game.
func (*nboard) newGame(*process, games.Cursor) error { return nil }

func (n *nboard) ask(p *process, c games.Cursor, limits Limits) (string, error) {
	game, err := ggf(c, c.Transcript())
	if err != nil {
		return "", err
	}
	if n.depth != limits.Depth {
		n.depth = limits.Depth
		p.send(fmt.Sprint("set depth ", n.depth))
	}
	p.send("set game "+game, "go")
	reply, err := p.await("===")
	return firstWord(strings.ReplaceAll(strings.TrimPrefix(reply, "==="), "/", " ")), err
}

func firstWord(text string) string { return append(strings.Fields(text), "")[0] }
