package checkers

import (
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/internal/pdn"
)

var variant = pdn.Variant{Rows: 8, Pieces: 12}

// cell turns a square as the mover sees it into a cell of the board, and back.
func (p Position) cell(square int) int { return square ^ 31*int(p.turn) }

func moveCells(p Position, m games.Move) []int {
	at := origin(m)
	cells := []int{p.cell(at)}
	for jump := range bits.OnesCount32(captured(m)) - 1 {
		direction := m >> (pathShift + 2*jump) & 3
		at = bits.TrailingZeros32(landings[at][direction])
		cells = append(cells, p.cell(at))
	}
	return append(cells, p.cell(target(m)))
}

func route(p Position, m games.Move) pdn.Route {
	return pdn.Route{Move: m, Cells: moveCells(p, m), Captures: captured(m) != 0}
}

func (p Position) legalRoutes() (legal []pdn.Route) {
	for _, m := range p.Moves(nil) {
		legal = append(legal, route(p, m))
	}
	return legal
}

func parseMove(p Position, text string) (games.Move, error) {
	own, _, _ := p.sides()
	return variant.ReadMove(text, p.legalRoutes(), func(cell int) bool { return own>>p.cell(cell)&1 != 0 })
}

// String writes the position as a PDN FEN, such as B:W21,K30:B1,2. It leaves out the clock.
func (p Position) String() string {
	s := pdn.Setup{Turn: pdn.Black}
	if p.turn == games.Second {
		p, s.Turn = p.turned(), pdn.White
	}
	s.Men = [2]uint64{pdn.White: p.men >> 32, pdn.Black: uint64(uint32(p.men))}
	s.Kings = [2]uint64{pdn.White: p.kings >> 32, pdn.Black: uint64(uint32(p.kings))}
	return s.String()
}

func parse(text string) (Position, error) {
	s, clock, err := variant.ReadFEN(text)
	p := Position{men: s.Men[pdn.White]<<32 | s.Men[pdn.Black], kings: s.Kings[pdn.White]<<32 | s.Kings[pdn.Black]}
	if s.Turn == pdn.White {
		p = p.turned()
	}
	p.clock = clock
	return p, err
}
