// Connect4 is Spar with one more game.
package main

import (
	"math/bits"
	"strconv"

	"github.com/spar/spar/cli"
	"github.com/spar/spar/games"
)

var board = games.Grid(width, height)

var game = games.Define(games.Spec[Position]{
	Name:       "connect4",
	Start:      Position{},
	Board:      board,
	Sides:      [2]string{"Red", "Yellow"},
	Symmetries: [][]int{board.Mirror()},
	MoveText:   func(_ Position, column games.Move) string { return strconv.Itoa(int(column) + 1) },
	MoveWidth:  1,
	MoveCells: func(p Position, column games.Move) []int {
		return []int{bits.TrailingZeros64(p.landings() & (leftColumn << column))}
	},
	Features: []games.Feature{{Name: "wins"}, {Name: "opponent-wins"}, {Name: "threats", Scale: 2}, {Name: "opponent-threats", Scale: 2}},
	Measure: func(p Position, dst []float32) {
		for i, discs := range [...]uint64{p.mine, p.theirs} {
			cells := threats(discs) &^ (p.mine | p.theirs)
			dst[i], dst[2+i] = float32(bits.OnesCount64(cells&p.landings())), float32(bits.OnesCount64(cells))
		}
	},
})

// threats returns the cells that would complete a line of four.
func threats(discs uint64) (cells uint64) {
	for _, d := range directions {
		a, b, c, e := discs&d.starts, discs>>d.step&d.starts, discs>>(2*d.step), discs>>(3*d.step)
		cells |= b&c&e | (a&c&e)<<d.step | (a&b&e)<<(2*d.step) | (a&b&c)<<(3*d.step)
	}
	return cells & everywhere
}

func main() { cli.Main(cli.Games(game)) }
