package search_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/search"
)

// Any function of a position can play. This one counts discs.
func Example() {
	greedy := search.EvaluatorFunc(func(v games.View) float32 { return float32(v.Margin()) })
	c := othello.Game.NewCursor()
	if err := c.PushLine("d3 c3 b3 d2 e1 d6 d7 e3"); err != nil {
		log.Fatal(err)
	}
	move, err := search.New(greedy, search.Options{Depth: 2}, 1).Move(context.Background(), c)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.MoveText(move), "takes White's last disc")
	// Output: f4 takes White's last disc
}
