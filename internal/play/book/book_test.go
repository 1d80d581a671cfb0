package book

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

func after(line string) games.Cursor {
	c := othello.Game.NewCursor()
	must.Do(c.PushLine(line))
	return c
}

// draws counts a book's moves in 900 draws.
func draws(b *Book, c games.Cursor) map[string]int {
	counts, rng := map[string]int{}, random.New(1)
	for range 900 {
		if m, found := b.Choose(c, rng); found {
			counts[c.MoveText(m)]++
		}
	}
	return counts
}

func TestABookFromRecordsWeighsMovesByTheirResultsInEveryMirrorImage(t *testing.T) {
	var played []records.Record
	add := func(line string, winner games.Side, times int) {
		record := records.Record{Transcript: after(line).Transcript(), Result: &games.Result{Winner: winner}}
		played = append(played, slices.Repeat([]records.Record{record}, times)...)
	}
	add("f5 d6", games.Second, 2)
	add("f5 f6", games.Nobody, 2)
	add("f5 f4", games.Second, 1) // too rare
	path := filepath.Join(t.TempDir(), "book.json")
	must.Do(must.Get(FromRecords(t.Context(), othello.Game, slices.Values(played), 2, 2)).Save(path, false))
	b := must.Get(Load(othello.Game, path))

	for first, replies := range map[string][2]string{"f5": {"d6", "f6"}, "c4": {"e3", "c3"}} {
		counts := draws(b, after(first))
		if won := counts[replies[0]]; won < 550 || won > 650 || won+counts[replies[1]] != 900 {
			t.Errorf("after %s it plays %v, want %v as 2 to 1", first, counts, replies)
		}
	}
	if counts := draws(b, after("f5 d6")); len(counts) > 0 {
		t.Errorf("past its end it plays %v", counts)
	}
}

func TestABookFromSearchHasTheBestMoveAgainstEachReply(t *testing.T) {
	analyzer := search.New(opponents.WPC(othello.Game), search.Options{Depth: 3}, 0)
	b := must.Get(FromSearch(t.Context(), othello.Game, analyzer, 3, 3, func(int) {}))
	// The four first moves are images of one, to which there are three replies.
	if len(b.Positions) != 1+1+3 {
		t.Errorf("it has the positions %v", b.Positions)
	}
	for _, entry := range b.Positions {
		c := after(entry.After)
		best := c.MoveText(must.Get(analyzer.Analyze(t.Context(), c)).Lines[0].Move)
		if len(entry.Moves) != 1 || entry.Moves[best] == 0 {
			t.Errorf("after %q it has %v, want %s", entry.After, entry.Moves, best)
		}
	}
}

func TestABadBookIsRefusedWithItsFault(t *testing.T) {
	for want, entry := range map[string]Entry{
		"position 1":            {After: "a1"},
		"a1":                    {Moves: map[string]int{"a1": 1}},
		"must be from 0 to 1e9": {Moves: map[string]int{"f5": -1}},
	} {
		b := Book{Game: "othello", Positions: []Entry{entry}}
		must.Fail(t, b.Open(othello.Game), want)
	}
	must.Fail(t, (&Book{Game: "othello"}).Open(checkers.Game), "not checkers")
}
