// Package hex is the game of Hex, from 5×5 to 13×13. Black joins the top to the bottom, and White the
// left to the right. There is no swap rule, since a match plays each opening from both sides.
//
// White sees the board transposed, so that each side is always joining its first row to its last. A
// move is the number of its cell, as the mover sees it.
package hex

import (
	"errors"
	"fmt"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/bitboard"
)

const smallest, usual, largest = 5, 11, 13

// Games is Hex in each of its sizes.
var Games = func() (all []*games.Game) {
	for size := smallest; size <= largest; size++ {
		all = append(all, games.Define(spec(size)))
	}
	return all
}()

// board is what follows from a size.
type board struct {
	*bitboard.Grid
	bitboard.Notation
	firstRow, lastRow bitboard.Set
}

var boards = func() (all [largest + 1]board) {
	for size := smallest; size <= largest; size++ {
		grid, layout := bitboard.NewGrid(size, size), games.HexGrid(size, size)
		for cell := range size * size {
			layout.Turned = append(layout.Turned, cell%size*size+cell/size)
		}
		for i := range size {
			layout.Goals[games.First] = append(layout.Goals[games.First], i, size*(size-1)+i)
			layout.Goals[games.Second] = append(layout.Goals[games.Second], size*i, size*i+size-1)
		}
		all[size] = board{
			Grid:     grid,
			Notation: bitboard.Notation{Board: layout},
			firstRow: grid.Where(func(_, y int) bool { return y == 0 }),
			lastRow:  grid.Where(func(_, y int) bool { return y == size-1 }),
		}
	}
	return all
}()

func spec(size int) games.Spec[Position] {
	start, b := Position{size: uint8(size)}, &boards[size]
	return games.Spec[Position]{
		Name: "hex", Size: size, UsualSize: usual,
		Start:      start,
		Sides:      [2]string{"Black", "White"},
		Board:      b.Board,
		Pieces:     []games.Piece{{Name: "stone"}},
		Symmetries: b.Board.Symmetries(),
		// Each side's distance is the fewest stones that would join its edges.
		Features:  []games.Feature{{Name: "distance", Scale: 4}, {Name: "opponent-distance", Scale: 4}},
		Measure:   measure,
		MoveText:  func(p Position, m games.Move) string { return b.Name(p.cell(int(m))) },
		ParseMove: parseMove,
		MoveCells: func(p Position, m games.Move) []int { return []int{p.cell(int(m))} },
		HowToPlay: howToPlay,
		Prompt:    games.Prompts[Position]("Place a stone on an empty cell."),
		Refusal:   refusal,
		Text:      Position.String,
		Parse:     start.parse,
		Place:     bitboard.Placer(start.parse),
		Formats:   []games.Format{games.HexSGF},
		Protocols: []games.Protocol{games.HTP},
		Solver:    games.Solver[Position]{Left: func(p Position) int { return p.empty().Count() }},
		Vector:    games.Vector{Expand: b.expand, Reply: b.reply},
		Over:      func(p Position) bool { return p.lost },
		Legal:     func(p Position, m games.Move) bool { return !p.lost && p.empty().Has(int(m)) },
	}
}

// Position is a position of Hex. It keeps the stones as each side sees them.
type Position struct {
	movers, opponents view
	turn              games.Side
	size              uint8
	lost              bool // the opponent has joined its edges
}

// view is the stones of one side and of the other, as the first sees the board.
type view struct{ own, opposing bitboard.Set }

func (p *Position) empty() bitboard.Set {
	return boards[p.size].All.Without(p.movers.own.Or(p.movers.opposing))
}

// Turn returns the side to move. Black is First.
func (p Position) Turn() games.Side { return p.turn }

// Moves appends the empty cells.
func (p Position) Moves(buf []games.Move) []games.Move {
	if p.lost {
		return buf
	}
	return p.empty().AppendMoves(buf)
}

// Play puts a stone on a cell.
func (p Position) Play(m games.Move) Position {
	b, stone := &boards[p.size], bitboard.Of(int(m))
	p.movers.own = p.movers.own.Or(stone)
	p.opponents.opposing = p.opponents.opposing.Or(bitboard.Of(b.Board.Turned[m]))
	if own := p.movers.own; own.Meets(b.firstRow) && own.Meets(b.lastRow) {
		group := b.flood(stone, own)
		p.lost = group.Meets(b.firstRow) && group.Meets(b.lastRow)
	}
	p.movers, p.opponents, p.turn = p.opponents, p.movers, p.turn.Other()
	return p
}

// Result gives a finished game to the side that moved last.
func (p Position) Result() games.Result { return games.Result{Winner: p.turn.Other()} }

// Planes writes the mover's stones and the opponent's.
func (p Position) Planes(dst []uint64) {
	boards[p.size].Put(dst, 0, p.movers.own)
	boards[p.size].Put(dst, 1, p.movers.opposing)
}

// flood returns some cells together with the stones that are joined to them.
func (b *board) flood(cells, stones bitboard.Set) bitboard.Set {
	for {
		larger := cells.Or(b.AroundHex(cells).And(stones))
		if larger == cells {
			return cells
		}
		cells = larger
	}
}

// distance returns the fewest stones that would join a side's edges, or twice the size if none would.
func (b *board) distance(v view) int {
	open := b.All.Without(v.opposing)
	reached := b.flood(b.firstRow.And(v.own), v.own)
	stones := 0
	for ; stones < 2*b.Width && !reached.Meets(b.lastRow); stones++ {
		reached = b.flood(b.AroundHex(reached).Or(b.firstRow).And(open), v.own)
	}
	return stones
}

func measure(p Position, dst []float32) {
	b := &boards[p.size]
	dst[0], dst[1] = float32(b.distance(p.movers)), float32(b.distance(p.opponents))
}

// cell turns a cell as the mover sees it into a cell of the board, and back.
func (p Position) cell(seen int) int {
	if p.turn == games.First {
		return seen
	}
	return boards[p.size].Board.Turned[seen]
}

func parseMove(p Position, text string) (games.Move, error) {
	b := &boards[p.size]
	cells, err := b.ReadCells(text, "c3")
	if err != nil {
		return 0, err
	}
	if !p.empty().Has(p.cell(cells[0])) {
		return 0, fmt.Errorf("%s is taken", b.Name(cells[0]))
	}
	return games.Move(p.cell(cells[0])), nil
}

// String writes the cells from a1 as X for Black, O for White or -, then the side to move.
func (p Position) String() string {
	blacks := [...]view{p.movers, p.opponents}[p.turn]
	return boards[p.size].Write(p.turn, blacks.own, blacks.opposing)
}

// parse reads a position of the same size.
func (p Position) parse(text string) (Position, error) {
	b := &boards[p.size]
	turn, stones, err := b.Read(text)
	if err != nil {
		return p, err
	}
	black, white := stones[games.First], stones[games.Second]
	views := [...]view{{black, white}, {b.transposed(white), b.transposed(black)}}
	p.movers, p.opponents, p.turn = views[turn], views[turn.Other()], turn
	p.lost = b.distance(p.opponents) == 0
	if b.distance(p.movers) == 0 {
		return p, errors.New("the side to move has already joined its edges")
	}
	return p, nil
}
