package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games/othello"
)

func main() {
	agent, err := agents.Read(othello.Game, os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	agent.Depth = 6

	c := othello.Game.NewCursor()
	if err := c.PushLine("f5 d6"); err != nil {
		log.Fatal(err)
	}
	move, err := agent.NewPlayer(1).Move(context.Background(), c)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.MoveText(move))
}
