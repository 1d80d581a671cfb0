package testgames

import (
	"math/bits"

	"github.com/spar/spar/games"
)

const side = 9

// Gomoku is four in a row on 81 cells, so each of its planes takes two words.
var Gomoku = games.Define(games.Spec[Stones]{Name: "gomoku", Board: games.Grid(side, side), Symmetries: games.Grid(side, side).Symmetries()})

// Stones is a position of Gomoku.
type Stones struct {
	mine, theirs [2]uint64
	lost         bool
}

// Turn returns the side to move.
func (p Stones) Turn() games.Side {
	return games.Side(bits.OnesCount64(p.mine[0]^p.mine[1]^p.theirs[0]^p.theirs[1]) % 2)
}

// Moves appends the empty cells, unless the last move made a line.
func (p Stones) Moves(buf []games.Move) []games.Move {
	for cell := games.Move(0); cell < side*side && !p.lost; cell++ {
		if (p.mine[cell/64]|p.theirs[cell/64])>>(cell%64)&1 == 0 {
			buf = append(buf, cell)
		}
	}
	return buf
}

// Play puts a stone on a cell.
func (p Stones) Play(m games.Move) Stones {
	p.mine[m/64] |= 1 << (m % 64)
	run := func(dx, dy int) (n int) {
		for x, y := int(m%side)+dx, int(m/side)+dy; min(x, y) >= 0 && max(x, y) < side && p.mine[(y*side+x)/64]>>((y*side+x)%64)&1 != 0; x, y = x+dx, y+dy {
			n++
		}
		return n
	}
	longest := 1 + max(run(1, 0)+run(-1, 0), run(0, 1)+run(0, -1), run(1, 1)+run(-1, -1), run(1, -1)+run(-1, 1))
	return Stones{p.theirs, p.mine, longest >= 4}
}

// Result names the side that has a line.
func (p Stones) Result() games.Result {
	if p.lost {
		return games.Result{Winner: p.Turn().Other()}
	}
	return games.Result{Winner: games.Nobody}
}

// Planes writes the mover's stones and the opponent's.
func (p Stones) Planes(dst []uint64) {
	dst[0], dst[1], dst[2], dst[3] = p.mine[0], p.mine[1], p.theirs[0], p.theirs[1]
}
