package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spar/spar/games"
)

// readSGF reads the main line of each game.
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
				more = more && found(replaySGF(c, game.properties))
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
	sgfName   = regexp.MustCompile(`[A-Z]*$`)
	sgfEscape = regexp.MustCompile(`(?s)\\(.)`)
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

var sgfEscaper = strings.NewReplacer(`\`, `\\`, `]`, `\]`)

// writeHexSGF writes a game as HexGui does.
func writeHexSGF(w *bytes.Buffer, c games.Cursor, r Record) error {
	fmt.Fprintf(w, "(;FF[4]GM[11]SZ[%d]", c.Game().Size())
	for _, p := range []Tag{{"EV", r.Event}, {"DT", r.Date}, {"PB", r.Players[0]}, {"PW", r.Players[1]}, {"RE", sgfResultText(r)}} {
		if p.Value != "" {
			fmt.Fprintf(w, "%s[%s]", p.Name, sgfEscaper.Replace(oneLine(p.Value)))
		}
	}
	if r.Start != "" {
		w.WriteString(";") // a node of its own, as HexGui makes for a set-up
		stones := StonesOf(c)
		for side, name := range []string{"AB", "AW"} {
			for i, cell := range c.Game().Board().Cells {
				if stones.At(i) == games.Side(side) {
					fmt.Fprintf(w, "%s[%s]", name, cell.Name)
					name = "" // a property has its name once
				}
			}
		}
		fmt.Fprintf(w, "PL[%c]", "BW"[c.Turn()])
	}
	for _, m := range r.Moves {
		fmt.Fprintf(w, ";%c[%s]", "BW"[c.Turn()], c.MoveText(m))
		c.Push(m)
	}
	w.WriteString(")\n")
	return nil
}

func sgfResultText(r Record) string {
	if r.Result == nil {
		return ""
	}
	if r.Result.Winner == games.Nobody {
		return "0"
	}
	text := [...]string{"B+", "W+"}[r.Result.Winner]
	if r.Forfeited() {
		text += "F"
	}
	return text
}
