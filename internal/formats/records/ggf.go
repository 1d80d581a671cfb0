package records

import (
	"bytes"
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
	ggfOther    = regexp.MustCompile(`^(R[BW]|T[IBW]|K[MBW]|CO)$`) // ratings, clocks, komi and comments
	ggfSize     = regexp.MustCompile(`\d+`)                        // the first number in its type
)

// ParseGGF puts a game of Othello on a cursor.
func ParseGGF(c games.Cursor, text string) (r Record, err error) {
	if !strings.Contains(text, "(;") || !strings.Contains(text[strings.LastIndex(text, "]")+1:], ")") {
		return r, errors.New("it is cut short: a game of GGF is written between (; and ;)")
	}
	c.Reset()
	var resigned resignation
	for _, property := range ggfProperty.FindAllStringSubmatch(text, -1) {
		value := strings.TrimSpace(property[2])
		switch strings.ToUpper(property[1]) {
		case "GM":
			if !strings.EqualFold(value, "othello") && !strings.EqualFold(value, "reversi") {
				err = fmt.Errorf("it is a game of %.20q", value)
			}
		case "TY":
			if size := ggfSize.FindString(value); size != "" && size != "8" && size != "0" { // some programs leave it to BO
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
			lead, reason, _ := strings.Cut(value, ":") // r for a resignation, t for time, l for a game that was left unfinished
			if margin, err := strconv.ParseFloat(lead, 64); err == nil && math.Abs(margin) <= 200 && !strings.EqualFold(reason, "l") {
				r.Result = new(games.ByMargin(int(math.Round(margin))))
			}
			if strings.EqualFold(reason, "t") {
				r.Tags = append(r.Tags, timeForfeit)
			}
		case "BO":
			if fields := strings.Fields(value); len(fields) > 0 && fields[0] != "8" {
				return r, otherBoard(fields[0])
			}
			err = c.Load(strings.TrimPrefix(value, "8"))
		case "B", "W":
			side := games.Side(strings.Index("BW", strings.ToUpper(property[1])))
			move, _, _ := strings.Cut(value, "/")
			switch {
			case resigned.isGiven:
				err = afterResignation(c, move)
			case IsResignation(move):
				resigned = resignation{isGiven: true, by: side}
			default:
				err = playGGF(c, side, move)
			}
		default:
			r.Tags = append(r.Tags, Tag{property[1], value})
		}
		if err != nil {
			return r, err
		}
	}
	r.Result = resigned.result(c, r.Result)
	return r, nil
}

func playGGF(c games.Cursor, side games.Side, text string) error {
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
	others := slices.DeleteFunc(slices.Clone(r.Tags), func(tag Tag) bool { return !ggfOther.MatchString(tag.Name) })
	for _, tag := range append([]Tag{{"PC", r.Event}, {"DT", r.Date}, {"PB", r.Players[0]}, {"PW", r.Players[1]}}, others...) {
		if tag.Value != "" {
			fmt.Fprintf(w, "%s[%s]", tag.Name, plain.Replace(oneLine(tag.Value)))
		}
	}
	w.WriteString("TY[8]")
	if r.Result != nil {
		lead := r.Result.Margin
		if lead == 0 || r.Result.Winner == games.Nobody { // the winner alone is known
			lead, _ = r.Result.For(games.First)
		}
		reason := ""
		if r.Forfeited() {
			reason = ":t" // a loss on time is the only forfeit that GGF has
		}
		fmt.Fprintf(w, "RE[%+d%s]", lead, reason)
	}
	fmt.Fprintf(w, "BO[8 %s]", strings.ReplaceAll(c.Text(), "X", "*"))
	for _, m := range r.Moves {
		fmt.Fprintf(w, "%c[%s]", "BW"[c.Turn()], MoveGGF(c, m))
		c.Push(m)
	}
	w.WriteString(";)\n")
	return nil
}
