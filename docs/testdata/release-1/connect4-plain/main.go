package main

import (
	"github.com/spar/spar/cli"
	"github.com/spar/spar/games"
)

func main() {
	cli.Main(cli.Games(games.Define(games.Spec[Position]{Name: "connect4", Start: Position{}, Board: games.Grid(width, height)})))
}
