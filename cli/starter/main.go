// This program is Spar, with every command, for one game of your own.
package main

import (
	"github.com/spar/spar/cli"
	"github.com/spar/spar/games"
)

var board = games.Grid(width, height)

// Only Name, Start and Board are needed. For the rest, see: go doc github.com/spar/spar/games.Spec
var game = games.Define(games.Spec[Position]{
	Name:   "clobber",
	Start:  start(),
	Board:  board,
	Sides:  [2]string{"Black", "White"},
	Pieces: []games.Piece{{Name: "stone"}},
	// Symmetries make learning faster. Leave them out if your rules have none.
	Symmetries: board.Symmetries(),
	MoveText: func(_ Position, m games.Move) string {
		from, to := ends(m)
		return board.Cells[from].Name + "x" + board.Cells[to].Name
	},
	// The cells to click for a move.
	MoveCells: func(_ Position, m games.Move) []int {
		from, to := ends(m)
		return []int{from, to}
	},
	// What the page tells a person who plays it.
	HowToPlay: "Move a stone onto an opposing one above, below or beside it, and take that. The first side that cannot move loses.",
	Prompt:    games.Prompts[Position]("Choose a stone.", "Choose the stone that it takes."),
})

func main() { cli.Main(cli.Games(game)) }
