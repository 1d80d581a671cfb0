// Spar learns evaluators for board games, and says with honest statistics which is better.
package main

import (
	"github.com/spar/spar/cli"
	"github.com/spar/spar/games/builtin"
)

func main() { cli.Main(cli.Games(builtin.Games...)) }
