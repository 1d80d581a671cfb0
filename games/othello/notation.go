package othello

import (
	"errors"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/bitboard"
)

var notation = bitboard.Notation{Board: board}

var (
	errTaken   = errors.New("the square is taken")
	errNoFlips = errors.New("it would flip no disc")
)

func isPass(text string) bool {
	return strings.EqualFold(text, "pass") || strings.EqualFold(text, "pa") || text == "--"
}

func parseMove(p Position, text string) (games.Move, error) {
	if isPass(text) {
		return games.Pass, nil
	}
	text = strings.ToLower(text)
	if len(text) != 2 || text[0] < 'a' || text[0] > 'h' || text[1] < '1' || text[1] > '8' {
		return 0, errors.New("squares go from a1 to h8")
	}
	square := games.Move(text[1]-'1')*8 + games.Move(text[0]-'a')
	switch {
	case (p.mine|p.theirs)>>square&1 != 0:
		return 0, errTaken
	case flips(p.mine, p.theirs, 1<<square) == 0:
		return 0, errNoFlips
	}
	return square, nil
}

// String writes the 64 squares from a1 as X for Black, O for White or -, then the side to move.
func (p Position) String() string {
	black, white := p.discs()
	return notation.Write(p.turn, bitboard.FromWord(black), bitboard.FromWord(white))
}

func parse(text string) (Position, error) {
	turn, discs, err := notation.Read(text)
	if err != nil {
		return Position{}, err
	}
	return Position{mine: discs[turn].Word(), theirs: discs[turn.Other()].Word(), turn: turn}, nil
}
