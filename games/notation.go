package games

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

func (c *cursor[P]) Load(text string) error {
	if c.spec.Parse == nil {
		return fmt.Errorf("%s has no way to write a position: give the moves that lead to it", c.game.name)
	}
	p, err := c.spec.Parse(strings.TrimSpace(text))
	if err != nil {
		return fmt.Errorf("bad position: %w", err)
	}
	c.begin(p)
	return nil
}

func (c *cursor[P]) Text() string {
	if c.spec.Text == nil {
		return ""
	}
	return c.spec.Text(c.top().position)
}

func (c *cursor[P]) MoveText(m Move) string {
	if m == Pass {
		return "pass"
	}
	return c.spec.MoveText(c.top().position, m)
}

func (c *cursor[P]) MoveCells(m Move) []int {
	if m == Pass || c.spec.MoveCells == nil {
		return nil
	}
	return c.spec.MoveCells(c.top().position, m)
}

func (c *cursor[P]) ParseMove(text string) (Move, error) {
	moves := c.Moves()
	if len(moves) == 0 {
		return 0, fmt.Errorf("%.40q comes after the end of the game", text)
	}
	var cause error
	if c.spec.ParseMove != nil {
		m, err := c.spec.ParseMove(c.top().position, text)
		if err != nil {
			cause = err
		} else if slices.Contains(moves, m) {
			return m, nil
		}
	}
	legal := make([]string, len(moves))
	for i, m := range moves {
		if legal[i] = c.MoveText(m); legal[i] == text {
			return m, nil
		}
	}
	if i := slices.IndexFunc(legal, func(s string) bool { return strings.EqualFold(s, text) }); i >= 0 {
		return moves[i], nil
	}
	options := fmt.Sprintf("%s can play %s", c.game.sides[c.Turn()], Listed(legal))
	if cause != nil {
		return 0, fmt.Errorf("%.40q is not a legal move: %w (%s)", text, cause, options)
	}
	return 0, fmt.Errorf("%.40q is not a legal move (%s)", text, options)
}

// Listed joins the texts of some moves, and cuts a long list short.
func Listed(moves []string) string {
	const most = 64 // every move of a usual position of chess, in a few lines
	if len(moves) <= most {
		return strings.Join(moves, " ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(moves[:most/2], " "), len(moves)-most/2)
}

var moveNumber = regexp.MustCompile(`^\d+\.+`)

func (c *cursor[P]) PushLine(line string) error {
	for _, text := range c.split(line) {
		m, err := c.ParseMove(text)
		for err != nil && MustPass(c) {
			c.Push(Pass)
			m, err = c.ParseMove(text)
		}
		if err != nil {
			return fmt.Errorf("ply %d: %w", len(c.history)+1, err)
		}
		c.Push(m)
	}
	return nil
}

// split cuts a line into moves. It drops move numbers such as "12.".
func (c *cursor[P]) split(line string) (texts []string) {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' }
	for word := range strings.FieldsFuncSeq(line, isSeparator) {
		word = word[len(moveNumber.FindString(word)):]
		for word != "" {
			n := len(word)
			if n >= len("pass") && strings.EqualFold(word[:len("pass")], "pass") && c.spec.MoveWidth > 0 {
				n = len("pass")
			} else if c.spec.MoveWidth > 0 {
				n = min(n, c.spec.MoveWidth)
			}
			texts, word = append(texts, word[:n]), word[n:]
		}
	}
	return texts
}
