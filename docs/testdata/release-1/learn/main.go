package main

import (
	"context"
	"fmt"
	"log"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/recipes"
)

func main() {
	ctx, game := context.Background(), checkers.Game
	settings, err := recipes.Train(game, recipes.Default)
	if err != nil {
		log.Fatal(err)
	}
	settings.Budget = 1000
	result, err := settings.Run(ctx, learn.Env{Game: game})
	if err != nil {
		log.Fatal(err)
	}

	champion, err := agents.FromModel(game, "champion", result.Champion)
	if err != nil {
		log.Fatal(err)
	}
	match := arena.Match{A: champion, B: &agents.Agent{Player: opponents.Random}, Openings: arena.RandomOpenings(6).HeldOut(), Games: 200}
	played, err := arena.New(game, 0).Play(ctx, match)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", played[0].Score())
}
