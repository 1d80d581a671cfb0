package othello

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spar/spar/games"
)

func parseMove(_ Position, text string) (games.Move, error) {
	switch text = strings.ToLower(text); {
	case text == "pass" || text == "pa" || text == "--":
		return games.Pass, nil
	case len(text) == 2 && text[0] >= 'a' && text[0] <= 'h' && text[1] >= '1' && text[1] <= '8':
		return games.Move(text[1]-'1')*8 + games.Move(text[0]-'a'), nil
	default:
		return 0, errors.New("squares go from a1 to h8")
	}
}

// String writes the 64 squares from a1 as X for Black, O for White or -, then the side to move.
func (p Position) String() string {
	black, white := p.discs()
	text := make([]byte, 0, 66)
	for square := range 64 {
		text = append(text, "-XO"[black>>square&1|white>>square&1<<1])
	}
	return string(append(text, ' ', "XO"[p.turn]))
}

// parse also takes * for Black and . for an empty square, and ignores all that follows a
// semicolon, where endgame collections put the solution.
func parse(text string) (Position, error) {
	text, _, _ = strings.Cut(text, ";")
	marks := []rune(strings.ToUpper(strings.Join(strings.Fields(text), "")))
	if len(marks) != 65 {
		return Position{}, fmt.Errorf("it has %d marks, not 64 squares of X, O or - and the side to move", len(marks))
	}
	var black, white uint64
	for square, mark := range marks[:64] {
		switch mark {
		case 'X', '*':
			black |= 1 << square
		case 'O':
			white |= 1 << square
		case '-', '.':
		default:
			return Position{}, fmt.Errorf("square %s holds %q, not X, O or -", board.Cells[square].Name, mark)
		}
	}
	switch marks[64] {
	case 'X', '*':
		return Position{black, white, games.First}, nil
	case 'O':
		return Position{white, black, games.Second}, nil
	default:
		return Position{}, fmt.Errorf("the side to move is %q, not X or O", marks[64])
	}
}
