package records

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/corentings/chess/v2"

	"github.com/spar/spar/games"
)

func readPGN(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	return readTagged(r, results, func(line string) string { return line }, func(t tagged) bool {
		if variant := t.tags["variant"]; !slices.Contains([]string{"", "standard", "chess", "normal", "from position"}, strings.ToLower(variant)) {
			return found(Record{}, fmt.Errorf("it is another variant: %.30q", variant))
		}
		record, err := t.begin(c)
		for i := 0; err == nil && i < len(t.words); i++ {
			err = play(c, t.words[i])
		}
		return found(record, err)
	})
}

func writePGN(w *bytes.Buffer, c games.Cursor, r Record) (err error) {
	fen, position := c.Text(), new(chess.Position)
	if err := position.UnmarshalText([]byte(fen)); err != nil {
		return err
	}
	number, _ := strconv.Atoi(fen[strings.LastIndex(fen, " ")+1:])
	writeTagged(w, c, r, nil, number, func(m games.Move) string {
		moves := position.ValidMoves()
		i := slices.IndexFunc(moves, func(theirs chess.Move) bool { return theirs.String() == c.MoveText(m) })
		if i < 0 {
			err = fmt.Errorf("%s has no algebraic form in %s", c.MoveText(m), c.Text())
			return ""
		}
		text := chess.AlgebraicNotation{}.Encode(position, &moves[i])
		position = position.Update(&moves[i])
		return text
	})
	return err
}
