// Spar learns evaluators for board games, and says with honest statistics which is better.
package main

import (
	"github.com/spar/spar/cli"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/othello"
)

func main() { cli.Main(cli.Games(othello.Game, checkers.Game, chess.Game)) }
