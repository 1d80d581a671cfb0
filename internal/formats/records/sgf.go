package records

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

// readSGF reads the main line of each game, as the properties that GGF would have.
func readSGF(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	var game sgfGame
	var piece strings.Builder // up to the bracket that ends a value
	more := true
	err := scan(r, "]", func(text string) bool {
		piece.WriteString(text)
		if backslashes := len(text) - len(strings.TrimRight(text, `\`)); backslashes%2 == 1 {
			piece.WriteString("]")
			return piece.Len() < maxGameBytes
		}
		structure, value, hasValue := strings.Cut(piece.String(), "[")
		piece.Reset()
		for _, mark := range structure {
			if game.follow(mark) {
				more = more && found(game.record(c))
				game = sgfGame{}
			}
		}
		if hasValue {
			game.add(structure, value)
		}
		return more
	})
	if piece.Len() >= maxGameBytes {
		return errLong
	}
	if err == nil && more && game.depth > 0 {
		found(Record{}, errors.New("it is cut short: a game of SGF is written between (; and )"))
	}
	return err
}

type sgfGame struct {
	properties []Tag
	depth      int
	isPastMain bool // its first branch has closed, so all that follows is a variation
}

// follow takes a character outside the values, and reports whether it ends the game.
func (g *sgfGame) follow(mark rune) bool {
	switch {
	case mark == '(':
		g.depth++
	case mark == ')' && g.depth > 0:
		g.depth--
		g.isPastMain = true
		return g.depth == 0
	}
	return false
}

var (
	sgfName    = regexp.MustCompile(`[A-Z]*$`)
	sgfEscape  = regexp.MustCompile(`(?s)\\(.)`)
	sgfResult  = regexp.MustCompile(`^([BW])\+(\d*)`)
	sgfLetters = regexp.MustCompile(`^[a-h][a-h]$`)
)

// add takes a value, which without a name of its own belongs to the property before.
func (g *sgfGame) add(structure, value string) {
	name := sgfName.FindString(strings.TrimSpace(structure))
	if name == "" && len(g.properties) > 0 {
		name = g.properties[len(g.properties)-1].Name
	}
	if g.depth > 0 && !g.isPastMain && len(g.properties) < games.PlyLimit {
		g.properties = append(g.properties, Tag{name, strings.TrimSpace(sgfEscape.ReplaceAllString(value, "$1"))})
	}
}

// sgfSquare writes a point as Othello's players do. A pass is empty, or off the board.
func sgfSquare(point string) string {
	if point == "" || point == "tt" {
		return "pass"
	}
	if sgfLetters.MatchString(point) {
		return string([]byte{point[0], point[1] - 'a' + '1'})
	}
	return point
}

func (g *sgfGame) record(c games.Cursor) (r Record, err error) {
	c.Reset()
	for _, p := range g.properties {
		switch p.Name {
		case "GM":
			if p.Value != "2" {
				err = fmt.Errorf("it is not Othello: its GM is %.10s, not 2", p.Value)
			}
		case "SZ":
			if p.Value != "8" {
				err = otherBoard(p.Value)
			}
		case "PB", "PW":
			r.Players[strings.IndexByte("BW", p.Name[1])] = p.Value
		case "EV":
			r.Event = p.Value
		case "DT":
			r.Date = p.Value
		case "RE":
			r.Result = sgfOutcome(p.Value)
			r.Tags = append(r.Tags, sgfForfeit(p.Value)...)
		case "AB", "AW", "AE", "PL":
			err = setUpSGF(c, p)
		case "B", "W":
			err = playGGF(c, games.Side(strings.Index("BW", p.Name)), sgfSquare(p.Value))
		}
		if err != nil {
			return r, err
		}
	}
	return r, nil
}

func sgfOutcome(text string) *games.Result {
	if text == "0" || strings.EqualFold(text, "draw") {
		return &games.Result{Winner: games.Nobody}
	}
	parts := sgfResult.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	margin, _ := strconv.Atoi(parts[2]) // a resignation has none
	if parts[1] == "B" {
		return &games.Result{Winner: games.First, Margin: margin}
	}
	return &games.Result{Winner: games.Second, Margin: -margin}
}

// setUpSGF changes the first position: the side to move, one square, or a rectangle between two.
func setUpSGF(c games.Cursor, p Tag) error {
	if len(c.History()) > 0 {
		return atPly(c, errors.New("it sets up a new position, so it is not one game"))
	}
	text := []byte(c.Text())
	if p.Name == "PL" {
		text[len(text)-1] = map[string]byte{"B": 'X', "W": 'O'}[strings.ToUpper(p.Value)]
		return c.Load(string(text))
	}
	from, to, _ := strings.Cut(p.Value, ":")
	to = cmp.Or(to, from)
	if !sgfLetters.MatchString(from) || !sgfLetters.MatchString(to) {
		return fmt.Errorf("%s[%.20s] is not on the board", p.Name, p.Value)
	}
	for row := from[1]; row <= to[1]; row++ {
		for column := from[0]; column <= to[0]; column++ {
			text[8*(row-'a')+column-'a'] = "XO-"[strings.IndexByte("BWE", p.Name[1])]
		}
	}
	return c.Load(string(text))
}
