package book

import (
	"context"
	"iter"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/search"
)

// FromRecords returns the book of the moves that some games from the start position made at least
// some times in their first plies. A move weighs 2 for each win, and 1 for each game that was not lost.
func FromRecords(ctx context.Context, game *games.Game, all iter.Seq[records.Record], plies, least int) (*Book, error) {
	type tally struct {
		line          []games.Move // the first that made the move
		games, points int
	}
	c, spare := game.WithoutDraws().NewCursor(), game.WithoutDraws().NewCursor()
	tallies, order := map[step]*tally{}, []*tally(nil)
	for record := range all {
		c.Reset()
		for ply := 0; record.Start == "" && ply < min(plies, len(record.Moves)); ply++ {
			s, outcome := stepOf(c, record.Moves[ply]), 0
			if record.Result != nil {
				outcome, _ = record.Result.For(c.Turn())
			}
			c.Push(record.Moves[ply])
			if tallies[s] == nil {
				tallies[s] = &tally{line: c.Transcript().Moves}
				order = append(order, tallies[s])
			}
			tallies[s].games++
			tallies[s].points += outcome + 1
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	d := newDraft(game)
	for _, t := range order {
		if t.games >= least && t.points > 0 {
			last := len(t.line) - 1
			if err := c.Replay(games.Transcript{Moves: t.line[:last]}); err != nil {
				return nil, err
			}
			if err := d.note(c, spare, t.line[last], t.points); err != nil {
				return nil, err
			}
		}
	}
	return &d.Book, nil
}

// FromSearch returns the book of an analyzer's best moves, for either side, against each of the
// opponent's best few.
func FromSearch(
	ctx context.Context, game *games.Game, analyzer search.Analyzer, plies, width int, progress func(positions int),
) (*Book, error) {
	type visit struct {
		position    uint64
		turn, owner games.Side
	}
	c, spare := game.NewCursor(), game.NewCursor()
	d := newDraft(game)
	seen := map[visit]bool{}
	// grow adds the positions that the side which owns the book can meet from here.
	var grow func(owner games.Side) error
	grow = func(owner games.Side) error {
		here := visit{position: games.SymmetricDigest(c), turn: c.Turn(), owner: owner}
		if len(c.History()) >= plies || len(c.Moves()) == 0 || seen[here] {
			return nil
		}
		seen[here] = true
		analysis, err := analyzer.Analyze(ctx, c)
		if err != nil {
			return err
		}
		followed := width
		if c.Turn() == owner {
			followed = 1
			if err := d.note(c, spare, analysis.Lines[0].Move, 1); err != nil {
				return err
			}
			progress(len(d.Positions))
		}
		for _, m := range bestDistinct(c, analysis.Lines, followed) {
			c.Push(m)
			if err := grow(owner); err != nil {
				return err
			}
			c.Pop()
		}
		return nil
	}
	for _, owner := range []games.Side{games.First, games.Second} {
		if err := grow(owner); err != nil {
			return nil, err
		}
	}
	return &d.Book, nil
}

// bestDistinct returns the moves of the first few lines. The mirror images of a move count once.
func bestDistinct(c games.Cursor, lines []search.Line, count int) (moves []games.Move) {
	seen := map[step]bool{}
	for _, line := range lines {
		if s := stepOf(c, line.Move); len(moves) < count && !seen[s] {
			seen[s] = true
			moves = append(moves, line.Move)
		}
	}
	return moves
}
