package checkers

import "github.com/spar/spar/games"

var ending = games.Ending[Position]{Pieces: 4, Positions: func(yield func(Position) bool) { placeFrom(Position{}, 0, 4, yield) }}

// placeFrom yields a position if both sides have pieces, and then all that add some from a square on.
func placeFrom(p Position, first, left int, yield func(Position) bool) bool {
	if own, _, opposing := p.sides(); own != 0 && opposing != 0 && !yield(p) {
		return false
	}
	for square := first; left > 0 && square < 32; square++ {
		for _, piece := range [2]uint64{1 << square, 1 << (32 + square)} {
			if !placeFrom(Position{men: p.men, kings: p.kings | piece}, square+1, left-1, yield) ||
				piece&(lastRow|firstRow<<32) == 0 && !placeFrom(Position{men: p.men | piece, kings: p.kings}, square+1, left-1, yield) {
				return false
			}
		}
	}
	return true
}
