package draughts

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/internal/pdn"
)

var variant = pdn.Variant{Rows: 10, Pieces: 20}

// cells turns a set as the mover sees it into cells of the board.
func (p Position) cells(set uint64) uint64 {
	if p.turn == games.Second {
		set = turned(set)
	}
	return packed(set)
}

// routes returns each way to make a legal move.
func (p Position) routes(m games.Move) (all []pdn.Route) {
	paths := [][]uint64{{origin(m), target(m)}}
	if victims(m) != 0 {
		h := p.hunter(origin(m))
		paths = h.paths(m, []uint64{origin(m)}, 0)
	}
	for _, path := range paths {
		route := pdn.Route{Move: m, Captures: victims(m) != 0}
		for _, square := range path {
			route.Cells = append(route.Cells, bits.TrailingZeros64(p.cells(square)))
		}
		all = append(all, route)
	}
	return all
}

// shortRoute gives a capture by its ends, as players do, unless another has the same.
func (p Position) shortRoute(m games.Move) pdn.Route {
	hasSameEnds := func(other games.Move) bool {
		return other != m && origin(other) == origin(m) && target(other) == target(m)
	}
	route := p.routes(m)[0]
	if slices.ContainsFunc(p.captures(nil), hasSameEnds) {
		return route
	}
	return route.Ends()
}

func moveText(p Position, m games.Move) string { return p.shortRoute(m).String() }

func moveCells(p Position, m games.Move) []int { return p.routes(m)[0].Cells }

func (p Position) legalRoutes() (legal []pdn.Route) {
	for _, m := range p.Moves(nil) {
		legal = append(legal, p.routes(m)...)
	}
	return legal
}

// compulsion says what a side that can capture must do.
func (p Position) compulsion() error {
	if most := mostTaken(p.captures(nil)); most > 1 {
		return fmt.Errorf("%w, and must take the most pieces, which is %d", pdn.ErrCompulsory, most)
	}
	return pdn.ErrCompulsory
}

func parseMove(p Position, text string) (games.Move, error) {
	m, err := variant.ReadMove(text, p.legalRoutes(), func(cell int) bool { return p.cells(p.mine)>>cell&1 != 0 })
	if errors.Is(err, pdn.ErrCompulsory) {
		err = p.compulsion()
	}
	return m, err
}

// String writes the position as a PDN FEN, such as W:W31,K45:B1,2. It leaves out the clock.
func (p Position) String() string {
	s := pdn.Setup{Turn: pdn.White}
	if p.turn == games.Second {
		p, s.Turn = p.turned(), pdn.Black
	}
	s.Men = [2]uint64{pdn.White: packed(p.mine &^ p.kings), pdn.Black: packed(p.theirs &^ p.kings)}
	s.Kings = [2]uint64{pdn.White: packed(p.mine & p.kings), pdn.Black: packed(p.theirs & p.kings)}
	return s.String()
}

func parse(text string) (Position, error) {
	s, clock, err := variant.ReadFEN(text)
	p := Position{
		mine:   spread(s.Men[pdn.White] | s.Kings[pdn.White]),
		theirs: spread(s.Men[pdn.Black] | s.Kings[pdn.Black]),
		kings:  spread(s.Kings[pdn.White] | s.Kings[pdn.Black]),
	}
	if s.Turn == pdn.Black {
		p = p.turned()
	}
	p.clock = max(clock, clockLimit-p.lasts())
	return p, err
}

func place(p Position, cell int, at games.Occupant) (Position, bool) {
	square := spread(1 << cell)
	if p.turn == games.Second {
		square = turned(square)
	}
	p.mine, p.theirs, p.kings = p.mine&^square, p.theirs&^square, p.kings&^square
	switch at.Owner {
	case p.turn:
		p.mine |= square
	case p.turn.Other():
		p.theirs |= square
	}
	if at.Kind == 1 {
		p.kings |= square
	}
	return p, (p.mine&firstRow|p.theirs&turned(firstRow))&^p.kings == 0
}
