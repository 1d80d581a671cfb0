package models

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/spar/spar/games"
)

// Window is a cell with its neighbours, wherever on the board it is laid.
type Window struct {
	Places []Place // the middle, and then the others from the nearest outwards
	Cells  [][]int // for each cell in the middle, the cell at each place, or -1
}

// Place is where one cell lies from another, in hundredths, since coordinates need not be whole numbers.
type Place struct{ X, Y int }

func placeOf(board games.Board, from, to int) Place {
	a, b := board.Cells[from], board.Cells[to]
	return Place{X: int(math.Round(100 * (b.X - a.X))), Y: int(math.Round(100 * (b.Y - a.Y)))}
}

// ring is the distance from the middle in tenths, which a hexagon's six neighbours share.
func (p Place) ring() int { return int(math.Round(math.Sqrt(float64(p.X*p.X+p.Y*p.Y)) / 10)) }

// newWindow leaves out the furthest neighbours, until a table for what it sees has at most some entries.
func newWindow(game *games.Game, entries int) Window {
	board, most := game.Board(), max(mostCells(game.Planes()+1, entries), 1)
	around := board.Neighbours()
	beyond := math.MaxInt // the nearest ring that does not fit
	for cell := range around {
		around[cell] = append(around[cell], cell)
		ring := func(other int) int { return placeOf(board, cell, other).ring() }
		slices.SortStableFunc(around[cell], func(a, b int) int { return ring(a) - ring(b) })
		if len(around[cell]) > most {
			beyond = min(beyond, max(ring(around[cell][most]), 1))
		}
	}
	var w Window
	for cell, others := range around {
		for _, other := range others {
			if place := placeOf(board, cell, other); place.ring() < beyond && !slices.Contains(w.Places, place) {
				w.Places = append(w.Places, place)
			}
		}
	}
	slices.SortFunc(w.Places, func(a, b Place) int { return cmp.Or(a.ring()-b.ring(), a.Y-b.Y, a.X-b.X) })
	for cell, others := range around {
		cells := slices.Repeat([]int{-1}, len(w.Places))
		for _, other := range others {
			if i := slices.Index(w.Places, placeOf(board, cell, other)); i >= 0 {
				cells[i] = other
			}
		}
		w.Cells = append(w.Cells, cells)
	}
	return w
}

// tuples returns, for each cell, those that the window covers there.
func (w Window) tuples() (all [][]int) {
	for _, cells := range w.Cells {
		all = append(all, slices.DeleteFunc(slices.Clone(cells), func(cell int) bool { return cell < 0 }))
	}
	return all
}

// OffBoard is the name of the plane that a window has beyond the game's.
const OffBoard = "off the board"

func (w Window) names(game *games.Game) (names []string) {
	for plane := range game.Planes() + 1 {
		for _, place := range w.Places {
			name := OffBoard
			if plane < game.Planes() {
				name = game.PlaneName(plane)
			}
			names = append(names, fmt.Sprintf("%s at %+g,%+g", name, float64(place.X)/100, float64(place.Y)/100))
		}
	}
	return names
}
