package opponents_test

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

func ExampleWPC() {
	c := othello.Game.NewCursor()
	if err := c.PushLine("f5"); err != nil {
		log.Fatal(err)
	}
	wpc := opponents.WPC(othello.Game)
	fmt.Println(search.New(wpc, search.Options{}, 0).Static(c).Value(wpc))
	// Output: -0.04
}

func TestWPCIsTheExactSumOfSquareWeights(t *testing.T) {
	wpc, rng, worth := opponents.WPC(othello.Game), opponents.Random(1), othello.Game.Pieces()[0].Worth
	for c := othello.Game.NewCursor(); len(c.Moves()) > 0; c.Push(must.Get(rng.Move(t.Context(), c))) {
		want := 0
		for cell, at := range games.Occupants(c) {
			want += map[games.Side]int{c.Turn(): 1, c.Turn().Other(): -1}[at.Owner] * worth[cell]
		}
		if got := search.New(wpc, search.Options{}, 0).Static(c).Value(wpc); got != float64(want)/100 {
			t.Fatalf("%s is worth %v, want %d hundredths", c.Text(), got, want)
		}
	}
}

func TestBlindPlaysTheBestValueWhereASearcherSeesAWin(t *testing.T) {
	wpc, missed := opponents.WPC(othello.Game), 0
	searcher := search.New(wpc, search.Options{Depth: 1}, 0)
	for seed := range uint64(300) {
		rng, c := opponents.Random(seed), othello.Game.NewCursor()
		for ; len(c.Moves()) > 0; c.Push(must.Get(rng.Move(t.Context(), c))) {
			values, ends := map[games.Move]float32{}, false
			for _, m := range slices.Clone(c.Moves()) {
				c.Push(m)
				here := c.Here()
				value := make([]float32, here.Stride())
				wpc.Evaluate(here, value)
				values[m], ends = value[0], ends || len(c.Moves()) == 0
				c.Pop()
			}
			blind := must.Get(search.NewBlind(wpc, seed).Move(t.Context(), c))
			if values[blind] != slices.Min(slices.Collect(maps.Values(values))) {
				t.Fatalf("in %s it played %s, of %v", c.Text(), c.MoveText(blind), values)
			}
			if ends && values[must.Get(searcher.Move(t.Context(), c))] != values[blind] {
				missed++
			}
		}
	}
	if missed == 0 {
		t.Error("no game's end made a searcher choose otherwise")
	}
}

func TestRandomPlaysEveryMoveAboutAsOften(t *testing.T) {
	c, counts := othello.Game.NewCursor(), map[games.Move]int{}
	for seed := range uint64(4000) {
		counts[must.Get(opponents.Random(seed).Move(t.Context(), c))]++
	}
	for _, m := range c.Moves() {
		if counts[m] < 900 || counts[m] > 1100 {
			t.Errorf("it played %s %d times in 4,000", c.MoveText(m), counts[m])
		}
	}
}
