package papers

import (
	"context"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

var kpkFeatures = [...]string{
	"the pawn's rank",
	"White's king to the pawn",
	"White's king to two squares before the pawn",
	"White's king's ranks beyond the pawn",
	"Black's king to the pawn",
	"Black's king to the square before the pawn",
	"Black's king to the promotion square",
	"Black's king's files from the pawn",
	"the pawn outruns Black's king",
	"White's king is on a key square",
	"White has the opposition",
	"Black has the opposition",
	"Black's king blocks the pawn's file",
	"the pawn hangs",
	"the kings' distance",
	"White's lead in the race to a key square",
}

// kpkPlayer has a weight from -8 to 7 for each feature, in a chromosome of 4 bits for each.
type kpkPlayer uint64

const kpkBits = 4 * len(kpkFeatures)

func (p kpkPlayer) weight(feature int) int { return int(int8(p>>(4*feature)<<4) >> 4) }

func gap(a, b int) int { return max(a-b, b-a) }

func kingMoves(a, b int) int { return max(gap(a%8, b%8), gap(a/8, b/8)) }

func (e ending) keySquares() [6]int {
	file, rank := e.piece%8, e.piece/8
	if file == 0 || file == 7 {
		beside := 48 + min(max(file, 1), 6)
		return [6]int{beside, beside, beside, beside + 8, beside + 8, beside + 8}
	}
	far := 8*min(rank+2, 7) + file
	near := far
	if rank >= 4 {
		near = e.piece + 8
	}
	return [6]int{near - 1, near, near + 1, far - 1, far, far + 1}
}

func (e ending) kpkFeatures() [len(kpkFeatures)]int {
	flag := func(holds bool) int { // a flag counts as much as a few squares
		if holds {
			return 4
		}
		return 0
	}
	file, rank, blackMoves := e.piece%8, e.piece/8, int(e.turn)
	goal, ahead := 56+file, e.king/8-rank
	facing := e.lone == e.king+16
	// A king on a key square wins whoever is to move.
	onKey, lead := false, -3
	for _, key := range e.keySquares() {
		onKey = onKey || e.king == key
		lead = max(lead, kingMoves(e.lone, key)-kingMoves(e.king, key)-blackMoves)
	}
	return [...]int{
		rank,
		kingMoves(e.king, e.piece),
		kingMoves(e.king, min(e.piece+16, goal)),
		ahead,
		kingMoves(e.lone, e.piece),
		kingMoves(e.lone, e.piece+8),
		kingMoves(e.lone, goal),
		gap(e.lone%8, file),
		flag(kingMoves(e.lone, goal)-blackMoves > 7-max(rank, 2)),
		flag(onKey),
		flag(facing && blackMoves == 1),
		flag(facing && blackMoves == 0),
		flag(e.lone%8 == file && e.lone > e.piece),
		flag(kingMoves(e.lone, e.piece) == 1 && kingMoves(e.king, e.piece) > 1),
		kingMoves(e.king, e.lone),
		2 * min(lead, 1),
	}
}

// Evaluate gives White a lead whatever the weights, so that White shuns a draw and Black seeks one.
func (p kpkPlayer) Evaluate(b *games.Batch, values []float32) {
	for i := range b.Len() {
		e, _ := endingOf(b.At(i))
		value := [kings]int{pawns: 1000, rooks: 4000, queens: 5000}[e.plane]
		for f, x := range e.kpkFeatures() {
			if e.plane == pawns {
				value += p.weight(f) * x
			}
		}
		values[i] = float32(value * (1 - 2*int(e.turn)))
	}
}

func (p kpkPlayer) newPlayer(seed uint64, secondBest float64) search.Player {
	agent := agents.Agent{Evaluator: p, Options: search.Options{Depth: 2, SecondBest: secondBest}}
	return agent.NewPlayer(seed)
}

// whiteWins reports the table's verdict on the current position.
func (j judge) whiteWins(c games.Cursor) bool {
	if len(c.Moves()) == 0 {
		return c.Result().Winner == games.First
	}
	outcome, _, _ := j.Probe(c.Here().At(0))
	return outcome != 0
}

// perfectPlayer wins by the shortest way and loses by the longest. In a draw, White picks the move that leaves
// Black the greatest share of losing replies.
type perfectPlayer struct{ judge }

func (j perfectPlayer) Move(_ context.Context, c games.Cursor) (games.Move, error) {
	solution, _ := j.Solve(c)
	if solution.Outcome != 0 || c.Turn() == games.Second {
		return solution.Best, nil
	}
	best, most := solution.Best, 0.0
	for _, m := range c.Moves() {
		c.Push(m)
		traps := 0.0
		for _, reply := range c.Moves() {
			c.Push(reply)
			if j.whiteWins(c) {
				traps++
			}
			c.Pop()
		}
		if share := traps / float64(max(len(c.Moves()), 1)); share > most {
			best, most = m, share
		}
		c.Pop()
	}
	return best, nil
}

// playKPK reports whether White wins. The table judges the game once the pawn is promoted or taken.
func (j judge) playKPK(c games.Cursor, e ending, players [2]search.Player) bool {
	const longest = 80 // plies; no win needs as many before the promotion
	stop := func(c games.Cursor) bool {
		v := c.Here().At(0)
		return len(c.History()) >= longest || v.Word(pawns)|v.Word(theirs+pawns) == 0
	}
	_ = c.Load(e.fen())                                       // it came from the table
	_ = arena.PlayOut(context.Background(), c, players, stop) // neither the table nor a search of two plies can fail
	if len(c.History()) >= longest {
		return c.Result().Winner == games.First
	}
	return j.whiteWins(c)
}
