package amazons

import (
	"github.com/spar/spar/games/bitboard"
)

const howToPlay = "Move an amazon like a chess queen: any distance in a straight or diagonal line, over empty squares. " +
	"From there it must shoot an arrow in the same way, which blocks its square for good. Nothing is captured. " +
	"The first side that cannot move loses."

func refusal(p Position, cells []int) string {
	switch {
	case !p.mine.Has(cells[0]):
		return ""
	case len(cells) == 1:
		return "that amazon is walled in"
	case !boards[p.size].reach(bitboard.Of(cells[0]), p.empty()).Has(cells[1]):
		return errWay.Error()
	}
	return errShot.Error()
}
