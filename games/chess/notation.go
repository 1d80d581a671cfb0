package chess

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spar/spar/games"
)

// cell turns a square as the mover sees it into a cell of the board, and back.
func (p *Position) cell(square int) int { return square ^ 56*int(p.turn) }

func squareName(cell int) string { return string([]byte{'a' + byte(cell%8), '1' + byte(cell/8)}) }

// moveText writes a move as UCI does: e2e4, e1g1, e7e8q.
func moveText(p Position, m games.Move) string {
	text := squareName(p.cell(origin(m))) + squareName(p.cell(target(m)))
	if promotion(m) != 0 {
		text += letters[6+promotion(m):][:1]
	}
	return text
}

var algebraic = regexp.MustCompile(`^([NBRQK]?)([a-h]?)([1-8]?)[-x]?([a-h][1-8])=?([NBRQnbrq]?)$`)

// parseMove also reads algebraic notation: Nf3, exd5, e2-e4, O-O.
func parseMove(p Position, text string) (games.Move, error) {
	switch text = strings.TrimRight(text, "+#!?"); strings.ReplaceAll(strings.ToUpper(text), "0", "O") {
	case "O-O":
		text = "K" + moveText(p, newMove(4, 6, 0))
	case "O-O-O":
		text = "K" + moveText(p, newMove(4, 2, 0))
	}
	parts := algebraic.FindStringSubmatch(text)
	if parts == nil {
		return 0, errors.New("write it as e2e4, e7e8q or Nf3")
	}
	piece, file, rank, to, becomes := parts[1], parts[2], parts[3], parts[4], strings.ToLower(parts[5])
	if piece == "" && (file == "" || rank == "") {
		piece = "P"
	}
	matching := slices.DeleteFunc(p.Moves(nil), func(m games.Move) bool {
		uci := moveText(p, m)
		return !strings.HasPrefix(letters[p.kindOn(origin(m)):], piece) || !strings.HasPrefix(uci, file) ||
			!strings.HasPrefix(uci[1:], rank) || uci[2:4] != to || !strings.HasPrefix(uci[4:], becomes)
	})
	switch {
	case len(matching) == 1:
		return matching[0], nil
	case len(matching) > 1 && promotion(matching[0]) != 0 && becomes == "":
		return 0, errors.New("say what the pawn becomes")
	case len(matching) > 1:
		return 0, errors.New("several pieces can go there")
	case p.checkers() != 0:
		return 0, errors.New("the king is in check")
	}
	return 0, fmt.Errorf("no such piece can go to %s", to)
}
