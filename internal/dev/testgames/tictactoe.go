// Package testgames defines small games that strain the interface in different ways, for tests.
package testgames

import (
	"math/bits"

	"github.com/spar/spar/games"
)

// TicTacToe supplies only what a game must.
var TicTacToe = games.Define(games.Spec[Noughts]{Name: "tic-tac-toe", Board: games.Grid(3, 3)})

// Noughts is a position of tic-tac-toe.
type Noughts struct{ mine, theirs uint16 }

// Turn returns the side to move.
func (p Noughts) Turn() games.Side { return games.Side(bits.OnesCount16(p.mine|p.theirs) % 2) }

// Moves appends the empty cells, unless the last move made a line.
func (p Noughts) Moves(buf []games.Move) []games.Move {
	if p.lost() {
		return buf
	}
	for cell := range games.Move(9) {
		if (p.mine|p.theirs)>>cell&1 == 0 {
			buf = append(buf, cell)
		}
	}
	return buf
}

// Play marks a cell.
func (p Noughts) Play(m games.Move) Noughts { return Noughts{p.theirs, p.mine | 1<<m} }

// Result names the side that has a line.
func (p Noughts) Result() games.Result {
	if p.lost() {
		return games.Result{Winner: p.Turn().Other()}
	}
	return games.Result{Winner: games.Nobody}
}

// Planes writes the mover's marks and the opponent's.
func (p Noughts) Planes(dst []uint64) { dst[0], dst[1] = uint64(p.mine), uint64(p.theirs) }

func (p Noughts) lost() bool {
	for _, line := range [...]uint16{0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124} {
		if p.theirs&line == line {
			return true
		}
	}
	return false
}
