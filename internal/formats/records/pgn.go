package records

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/corentings/chess/v2"

	"github.com/spar/spar/games"
)

func chessDialect(*games.Game) dialect {
	return dialect{result: usualResult, hasBareNumbers: true, check: checkChess, play: playWords, spell: spellAlgebraically}
}

func checkChess(t *tagged) error {
	variant := t.tag("Variant")
	if !slices.Contains([]string{"", "standard", "chess", "normal", "from position"}, strings.ToLower(variant)) {
		return fmt.Errorf("it is another variant: %.30q", variant)
	}
	return nil
}

func spellAlgebraically(c games.Cursor) (int, func(games.Move) (string, error), error) {
	fen, position := c.Text(), new(chess.Position)
	if err := position.UnmarshalText([]byte(fen)); err != nil {
		return 0, nil, err
	}
	number, _ := strconv.Atoi(fen[strings.LastIndex(fen, " ")+1:])
	return number, func(m games.Move) (string, error) {
		// The library's list of moves gives every promotion the check of a queen's. One that it decodes has its own.
		move, err := chess.UCINotation{}.Decode(position, c.MoveText(m))
		if err != nil {
			return "", fmt.Errorf("%s has no algebraic form in %s", c.MoveText(m), c.Text())
		}
		text := chess.AlgebraicNotation{}.Encode(position, move)
		position = position.Update(move)
		return text, nil
	}, nil
}
