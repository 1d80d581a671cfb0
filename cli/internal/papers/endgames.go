package papers

import (
	"context"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/play/tablebase"
)

// The planes of chess that the experiments read. The opponent's are theirs further on.
const (
	pawns, rooks, queens, kings = 0, 3, 4, 5
	theirs                      = 6
)

// ending is a position of White's king and one piece against Black's king. Squares go by ranks from a1.
type ending struct {
	king, piece, lone int
	plane             int // of the piece
	turn              games.Side
}

// endingOf reads a position in which White has just one piece beside the king.
func endingOf(v games.View) (e ending, ok bool) {
	white, flip := 0, 0
	if e.turn = v.Turn(); e.turn == games.Second {
		white, flip = theirs, 56
	}
	square := func(plane int) int { return bits.TrailingZeros64(v.Word(plane)) ^ flip }
	e.king, e.lone = square(white+kings), square(theirs-white+kings)
	for e.plane = range kings {
		if v.Word(white+e.plane) != 0 {
			e.piece = square(white + e.plane)
			return e, true
		}
	}
	return e, false
}

func (e ending) fen() string {
	board := []byte(strings.Repeat("/11111111", 8)[1:])
	for i, square := range []int{e.king, e.piece, e.lone} {
		board[9*(7-square/8)+square%8] = []byte{'K', "PNBRQ"[e.plane], 'k'}[i]
	}
	return fmt.Sprintf("%s %c - - 0 1", board, "wb"[e.turn])
}

// judged is an ending with the table's verdict.
type judged struct {
	ending
	won   bool // by White
	plies int
}

// judge has the table, and some cores to play on.
type judge struct {
	*tablebase.Table
	arena *arena.Arena
}

func newJudge(ctx context.Context, cores int) (judge, error) {
	table, err := tablebase.Get(ctx, chess.Game, func(int, int, string) {})
	return judge{Table: table, arena: arena.New(chess.Game, cores)}, err
}

// endings returns the legal positions with one kind of piece that keep accepts, in an order from a seed.
func (j judge) endings(plane int, seed uint64, keep func(ending) bool) (kept []judged) {
	listing := &listings[plane]
	listing.once.Do(func() { listing.all = j.list(plane) })
	for _, e := range listing.all {
		if keep(e.ending) {
			kept = append(kept, e)
		}
	}
	rand.New(random.New(seed, random.Sampling)).Shuffle(len(kept), func(a, b int) { kept[a], kept[b] = kept[b], kept[a] })
	return kept
}

// listings have the endings of each kind of piece. To list them takes longer than many a task does.
var listings [kings]struct {
	once sync.Once
	all  []judged
}

func (j judge) list(plane int) (all []judged) {
	c := chess.Game.NewCursor()
	c.Endings(func() bool {
		v := c.Here().At(0)
		if v.Word(plane)|v.Word(theirs+plane) == 0 {
			return true
		}
		// The table's positions have White to move. Where the piece is the other side's, they are turned over.
		e := ending{king: bits.TrailingZeros64(v.Word(kings)), piece: bits.TrailingZeros64(v.Word(plane)), lone: bits.TrailingZeros64(v.Word(theirs + kings)), plane: plane}
		if v.Word(plane) == 0 {
			e = ending{e.lone ^ 56, bits.TrailingZeros64(v.Word(theirs+plane)) ^ 56, e.king ^ 56, plane, games.Second}
		}
		outcome, plies, _ := j.Probe(v)
		all = append(all, judged{e, outcome != 0, plies})
		return true
	})
	return all
}

// canonical picks one of each position's images under the board's eight symmetries.
func (e ending) canonical() bool {
	for _, square := range []int{e.king, e.lone, e.piece} {
		if file, rank := square%8, square/8; file != rank {
			return rank < file && e.king%8 < 4
		}
	}
	return e.king%8 < 4
}
