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
			if c.Push(record.Moves[ply]); tallies[s] == nil {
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
		if last := len(t.line) - 1; t.games >= least && t.points > 0 {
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
func FromSearch(ctx context.Context, game *games.Game, analyzer search.Analyzer, plies, width int, progress func(positions int)) (*Book, error) {
	c, spare, d := game.NewCursor(), game.NewCursor(), newDraft(game)
	seen := map[[3]uint64]bool{}
	var grow func(side games.Side) error
	grow = func(side games.Side) error {
		key := [3]uint64{games.SymmetricDigest(c), uint64(c.Turn()), uint64(side)}
		if len(c.History()) >= plies || len(c.Moves()) == 0 || seen[key] {
			return nil
		}
		seen[key] = true
		analysis, err := analyzer.Analyze(ctx, c)
		if err != nil {
			return err
		}
		followed, limit := map[step]bool{}, width // images of one move count once
		if c.Turn() == side {
			limit, err = 1, d.note(c, spare, analysis.Lines[0].Move, 1)
			progress(len(d.Positions))
		}
		for _, line := range analysis.Lines {
			if s := stepOf(c, line.Move); err == nil && len(followed) < limit && !followed[s] {
				followed[s] = true
				c.Push(line.Move)
				err = grow(side)
				c.Pop()
			}
		}
		return err
	}
	if err := grow(games.First); err != nil {
		return nil, err
	}
	return &d.Book, grow(games.Second)
}
