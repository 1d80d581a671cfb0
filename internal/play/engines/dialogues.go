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
func setUpCommands(c games.Cursor) ([]string, error) {
	start := c.Transcript().Start
	if !c.Game().HasFormat(games.GGF) {
		if start == "" {
			return []string{"clear_board"}, nil
		}
		return []string{"clear_board", "set_position " + start}, nil
	}
	// The engines that read GGF play on several sizes of board, and take a position as a game with no moves.
	commands := []string{"boardsize 8", "clear_board"}
	if start == "" {
		return commands, nil
	}
	game, err := ggf(c, games.Transcript{Start: start})
	return append(commands, "set_game "+game), err
}

func (g *gtp) greet(p *process, c games.Cursor) error {
	commands, err := setUpCommands(c)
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
	move, err = g.order(p, "genmove "+Colour(c.Game(), c.Turn()))
	if strings.EqualFold(move, "resign") {
		return "", errors.New("it resigned, and a game must be played out: turn its resigning off")
	}
	return move, err
}

type nboard struct{ depth int } // the last that it was told, since NTest takes long over each

func (*nboard) greet(p *process, _ games.Cursor) error {
	p.send("nboard 2", "ping 1")
	_, err := p.await("pong 1")
	return err
}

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

type uci struct{}

func (uci) greet(p *process, _ games.Cursor) error {
	p.send("uci")
	line, err := p.await("uciok", "option name OwnBook")
	if strings.HasPrefix(line, "option") {
		_, err = p.await("uciok")
		p.send("setoption name OwnBook value false")
	}
	if err == nil {
		p.send("ucinewgame", "isready")
		_, err = p.await("readyok")
	}
	return err
}

func (uci) ask(p *process, c games.Cursor, limits Limits) (string, error) {
	words := []string{"position startpos"}
	if start := c.Transcript().Start; start != "" {
		words[0] = "position fen " + start
	}
	if len(c.History()) > 0 {
		words = append(words, "moves")
	}
	limit := fmt.Sprint("go depth ", limits.Depth)
	if limits.Time > 0 {
		limit += fmt.Sprint(" movetime ", max(limits.Time.Milliseconds(), 1))
	}
	p.send(strings.Join(append(words, display.History(c)...), " "), limit)
	reply, err := p.await("bestmove")
	return firstWord(strings.TrimPrefix(reply, "bestmove")), err
}
