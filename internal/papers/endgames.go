package papers

import (
	"context"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/lab/report"
	"github.com/spar/spar/internal/lab/stats"
	"github.com/spar/spar/internal/lab/study"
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

// judge has the table, and plays on all cores.
type judge struct {
	*tablebase.Table
	arena *arena.Arena
	game  *games.Game
}

func (t *trial) judge(ctx context.Context) (judge, error) {
	table, err := tablebase.Get(ctx, t.Env.Game, t.Watch)
	return judge{table, arena.New(t.Env.Game, t.Env.Workers), t.Env.Game}, err
}

// endings returns the legal positions with one kind of piece that keep accepts, in an order from a seed.
func (j judge) endings(plane int, seed uint64, keep func(ending) bool) (all []judged) {
	c := j.game.NewCursor()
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
		if outcome, plies, _ := j.Probe(v); keep(e) {
			all = append(all, judged{e, outcome != 0, plies})
		}
		return true
	})
	rand.New(random.New(seed, random.Sampling)).Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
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

// overSeeds does a step for each of some seeds.
func overSeeds[T any](t *trial, seeds int, work func(seed uint64) (T, error)) (all []T, err error) {
	t.Expect(seeds)
	for seed := t.Seed; len(all) < seeds; seed++ {
		result, err := study.Step(t.Lab, fmt.Sprint("seed-", seed), func() (T, error) { return work(seed) })
		if err != nil {
			return nil, err
		}
		all = append(all, result)
	}
	return all, nil
}

// mean estimates a measure across seeds.
func mean[T any](all []T, measure func(T) float64) arena.Estimate {
	return stats.Mean(measures(all, measure))
}

// percent estimates a share across seeds, in hundredths. Each seed measured it in some games or positions.
func percent[T any](all []T, trials int, measure func(T) float64) arena.Estimate {
	var shares []arena.Estimate
	for _, one := range all {
		shares = append(shares, stats.Counted(measure(one), trials))
	}
	return report.Percent(stats.Share(shares))
}

// gain is [percent] for how far one share lies above another.
func gain[T any](all []T, trials int, measure func(T) (after, before float64)) arena.Estimate {
	var gains []arena.Estimate
	for _, one := range all {
		after, before := measure(one)
		gains = append(gains, stats.Difference(stats.Counted(after, trials), stats.Counted(before, trials)))
	}
	return report.Percent(stats.Across(gains))
}

func measures[T any](all []T, measure func(T) float64) (values []float64) {
	for _, one := range all {
		values = append(values, measure(one))
	}
	return values
}
