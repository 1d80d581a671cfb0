package records

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

func otherBoard(size string) error {
	return fmt.Errorf("it is another variant: its board size is %.10s, not 8", size)
}

func readWTHOR(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	var header [16]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return fmt.Errorf("it has no WTHOR header: %w", err)
	}
	if size := header[12]; size != 0 && size != 8 {
		return otherBoard(fmt.Sprint(size))
	}
	promised, year := binary.LittleEndian.Uint32(header[4:]), fmt.Sprint(binary.LittleEndian.Uint16(header[10:]))
	var game [68]byte
	for count := uint32(0); ; count++ {
		switch _, err := io.ReadFull(r, game[:]); {
		case errors.Is(err, io.EOF) && count >= promised:
			return nil
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			found(Record{}, fmt.Errorf("the file is cut short: its header promises %d games", promised))
			return nil
		case err != nil:
			return err
		}
		player := func(at int) string { return fmt.Sprint("player ", binary.LittleEndian.Uint16(game[at:])) }
		result := games.ByMargin(2*int(game[6]) - 64)
		if !found(Record{Players: [2]string{player(2), player(4)}, Date: year, Result: &result}, playWTHOR(c, game[8:], result)) {
			return nil
		}
	}
}

func playWTHOR(c games.Cursor, squares []byte, stored games.Result) error {
	c.Reset()
	for _, square := range bytes.TrimRight(squares, "\x00") {
		row, column := square/10-1, square%10-1
		if games.MustPass(c) {
			c.Push(games.Pass)
		}
		if row > 7 || column > 7 {
			return atPly(c, fmt.Errorf("%d is not a square", square))
		}
		if m := games.Move(8*row + column); slices.Contains(c.Moves(), m) {
			c.Push(m)
		} else {
			return play(c, c.Game().Board().Cells[m].Name) // for its error
		}
	}
	if len(c.Moves()) == 0 && c.Result() != stored {
		return fmt.Errorf("its moves give Black %d discs, but its score is %d", c.Result().Margin/2+32, stored.Margin/2+32)
	}
	return nil
}

func readGGF(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	var game strings.Builder
	more := true
	finish := func() {
		if text := game.String(); strings.Contains(text, "[") {
			more = found(ParseGGF(c, text))
		}
		game.Reset()
	}
	err := scan(r, "(", func(piece string) bool {
		if strings.HasPrefix(piece, ";") {
			finish()
		}
		game.WriteString("(" + piece)
		return more && game.Len() < maxGameBytes
	})
	if game.Len() >= maxGameBytes {
		return errLong
	}
	if err == nil && more {
		finish()
	}
	return err
}

var (
	ggfProperty = regexp.MustCompile(`([A-Za-z]+)\s*\[([^\]]*)\]`)
	ggfSize     = regexp.MustCompile(`\d+`) // the first number in its type
)

// ParseGGF puts a game of Othello on a cursor.
func ParseGGF(c games.Cursor, text string) (r Record, err error) {
	if !strings.Contains(text, "(;") || !strings.Contains(text[strings.LastIndex(text, "]")+1:], ")") {
		return r, errors.New("it is cut short: a game of GGF is written between (; and ;)")
	}
	c.Reset()
	for _, property := range ggfProperty.FindAllStringSubmatch(text, -1) {
		switch value := strings.TrimSpace(property[2]); strings.ToUpper(property[1]) {
		case "GM":
			if !strings.EqualFold(value, "othello") && !strings.EqualFold(value, "reversi") {
				err = fmt.Errorf("it is a game of %.20q", value)
			}
		case "TY":
			if size := ggfSize.FindString(value); size != "" && size != "8" {
				err = otherBoard(size)
			} else if strings.ContainsAny(value, "aA") {
				err = errors.New("it is another variant: in anti-Othello the fewer discs win")
			}
		case "PB":
			r.Players[games.First] = value
		case "PW":
			r.Players[games.Second] = value
		case "PC":
			r.Event = value
		case "DT":
			r.Date = value
		case "RE":
			lead, _, _ := strings.Cut(value, ":") // what follows is r for a resignation, and the like
			if margin, err := strconv.ParseFloat(lead, 64); err == nil && math.Abs(margin) <= 200 {
				r.Result = new(games.ByMargin(int(math.Round(margin))))
			}
		case "BO":
			if fields := strings.Fields(value); len(fields) > 0 && fields[0] != "8" {
				return r, otherBoard(fields[0])
			}
			err = c.Load(strings.TrimPrefix(value, "8"))
		case "B":
			err = playGGF(c, games.First, value)
		case "W":
			err = playGGF(c, games.Second, value)
		}
		if err != nil {
			return r, err
		}
	}
	return r, nil
}

func playGGF(c games.Cursor, side games.Side, value string) error {
	text, _, _ := strings.Cut(value, "/")
	if len(c.Moves()) == 0 && strings.HasPrefix(strings.ToLower(text), "pa") {
		return nil
	}
	if side != c.Turn() && games.MustPass(c) {
		c.Push(games.Pass)
	}
	if side != c.Turn() {
		return atPly(c, fmt.Errorf("%s plays %.10q out of turn", c.Game().SideName(side), text))
	}
	return play(c, strings.TrimSpace(text))
}

// MoveGGF writes a move as GGF and NBoard do.
func MoveGGF(c games.Cursor, m games.Move) string { return strings.ToUpper(c.MoveText(m)[:2]) }

func writeGGF(w *bytes.Buffer, c games.Cursor, r Record) error {
	w.WriteString("(;GM[Othello]")
	plain := strings.NewReplacer("[", "{", "]", "}", "(;", "( ;") // GGF has no escapes
	for _, p := range [][2]string{{"PC", r.Event}, {"DT", r.Date}, {"PB", r.Players[0]}, {"PW", r.Players[1]}} {
		if p[1] != "" {
			fmt.Fprintf(w, "%s[%s]", p[0], plain.Replace(oneLine(p[1])))
		}
	}
	w.WriteString("TY[8]")
	if r.Result != nil {
		lead := r.Result.Margin
		if lead == 0 || r.Result.Winner == games.Nobody { // the winner alone is known
			lead, _ = r.Result.For(games.First)
		}
		fmt.Fprintf(w, "RE[%+d]", lead)
	}
	fmt.Fprintf(w, "BO[8 %s]", strings.ReplaceAll(c.Text(), "X", "*"))
	for _, m := range r.Moves {
		fmt.Fprintf(w, "%c[%s]", "BW"[c.Turn()], MoveGGF(c, m))
		c.Push(m)
	}
	w.WriteString(";)\n")
	return nil
}
