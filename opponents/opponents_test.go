package opponents_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/must"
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
	wpc, random, worth := opponents.WPC(othello.Game), opponents.Random(1), othello.Game.Pieces()[0].Worth
	for c := othello.Game.NewCursor(); len(c.Moves()) > 0; c.Push(must.Get(random.Move(t.Context(), c))) {
		want := 0
		for cell, at := range games.Occupants(c) {
			want += map[games.Side]int{c.Turn(): 1, c.Turn().Other(): -1}[at.Owner] * worth[cell]
		}
		if got := search.New(wpc, search.Options{}, 0).Static(c).Value(wpc); got != float64(want)/100 {
			t.Fatalf("%s is worth %v, want %d hundredths", c.Text(), got, want)
		}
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
