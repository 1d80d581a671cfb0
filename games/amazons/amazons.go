// Package amazons is Walter Zamkauskas's Game of the Amazons, on 6×6, 8×8 and 10×10. An amazon moves as a
// queen does, and then shoots an arrow the same way, which blocks its square for good. The first side that
// cannot move loses.
//
// A whole turn is one move, so a position may have some thousands. Both sides see the board alike.
package amazons

import (
	"errors"
	"fmt"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/bitboard"
)

const usual, amazonsEach = 10, 4

// Games is Amazons in each of its sizes.
var Games = []*games.Game{games.Define(spec(6)), games.Define(spec(8)), games.Define(spec(10))}

// board is what follows from a size.
type board struct {
	*bitboard.Grid
	bitboard.Notation
}

var boards = [usual + 1]board{6: newBoard(6), 8: newBoard(8), 10: newBoard(10)}

func newBoard(size int) board {
	layout := games.Chessboard(size, size)
	layout.Turned = nil
	return board{bitboard.NewGrid(size, size), bitboard.Notation{Board: layout, Neutral: "A"}}
}

func spec(size int) games.Spec[Position] {
	b := &boards[size]
	inset := size/2 - 2 // from a corner: White has a4, d1, g1 and j4 on 10×10, and a2, b1, e1 and f2 on 6×6
	isHome := func(x, y int) bool {
		x = min(x, size-1-x)
		return x == 0 && y == inset || x == inset && y == 0
	}
	start := Position{
		mine:   b.Where(func(x, y int) bool { return isHome(x, size-1-y) }),
		theirs: b.Where(isHome),
		size:   uint8(size),
	}
	return games.Spec[Position]{
		Name: "amazons", Size: size, UsualSize: usual,
		Start:        start,
		Sides:        [2]string{"White", "Black"},
		Board:        b.Board,
		Pieces:       []games.Piece{{Name: "amazon", Symbols: [2]rune{'W', 'B'}}},
		Neutral:      []games.Piece{{Name: "arrow"}},
		Symmetries:   b.Board.Symmetries(),
		Features:     features,
		Measure:      measure,
		MoveText:     moveText,
		ParseMove:    parseMove,
		MoveCells:    func(_ Position, m games.Move) []int { return []int{origin(m), target(m), arrow(m)} },
		HowToPlay:    howToPlay,
		Prompt:       games.Prompts[Position]("Choose an amazon.", "Choose where it goes.", "Now it must shoot: choose where its arrow lands."),
		Refusal:      refusal,
		Text:         Position.String,
		Parse:        start.parse,
		Place:        place,
		Solver:       games.Solver[Position]{Left: func(p Position) int { return p.empty().Count() }},
		OpeningPlies: 2, // which already differ in hundreds of thousands of ways
		Over:         Position.stuck,
		Legal:        func(p Position, m games.Move) bool { return p.fault(m) == nil },
	}
}

// Position is a position of Amazons.
type Position struct {
	mine, theirs, arrows bitboard.Set
	turn                 games.Side
	size                 uint8
}

func newMove(from, to, shot int) games.Move { return games.Move(from | to<<8 | shot<<16) }
func origin(m games.Move) int               { return int(uint8(m)) }
func target(m games.Move) int               { return int(uint8(m >> 8)) }
func arrow(m games.Move) int                { return int(uint8(m >> 16)) }

func (p *Position) empty() bitboard.Set {
	return boards[p.size].All.Without(p.mine.Or(p.theirs).Or(p.arrows))
}

func (p Position) stuck() bool { return !boards[p.size].Around(p.mine).Meets(p.empty()) }

// reach returns the empty squares that are a queen's move from some squares.
func (b *board) reach(from, empty bitboard.Set) (reached bitboard.Set) {
	for d := range bitboard.Directions {
		reached = reached.Or(b.Slide(from, empty, d))
	}
	return reached
}

// Turn returns the side to move. White is First.
func (p Position) Turn() games.Side { return p.turn }

// Moves appends every move of an amazon, with every shot from where it lands.
func (p Position) Moves(buf []games.Move) []games.Move {
	b, empty := &boards[p.size], p.empty()
	for from := range p.mine.Cells() {
		vacated := empty.Or(bitboard.Of(from))
		for to := range b.reach(bitboard.Of(from), empty).Cells() {
			for shot := range b.reach(bitboard.Of(to), vacated).Cells() {
				buf = append(buf, newMove(from, to, shot))
			}
		}
	}
	return buf
}

// Play returns the position after a legal move.
func (p Position) Play(m games.Move) Position {
	moved := p.mine.Without(bitboard.Of(origin(m))).Or(bitboard.Of(target(m)))
	return Position{mine: p.theirs, theirs: moved, arrows: p.arrows.Or(bitboard.Of(arrow(m))), turn: p.turn.Other(), size: p.size}
}

// Result gives the game to the side that moved last. Its margin is the lead in territory, which in the end
// is the squares that the winner can still reach, and at least 1.
func (p Position) Result() games.Result {
	lead := p.territory((*board).reach)
	if p.stuck() {
		lead = min(lead, -1)
	}
	return games.ByLeadOf(p.turn, lead)
}

// Planes writes the mover's amazons, the opponent's, and the arrows.
func (p Position) Planes(dst []uint64) {
	b := &boards[p.size]
	b.Put(dst, 0, p.mine)
	b.Put(dst, 1, p.theirs)
	b.Put(dst, 2, p.arrows)
}

// territory returns the mover's lead in empty squares that one side reaches in fewer moves than the other.
func (p *Position) territory(move func(b *board, from, empty bitboard.Set) bitboard.Set) (lead int) {
	b, empty := &boards[p.size], p.empty()
	mine, theirs, open := p.mine, p.theirs, empty
	for !open.IsEmpty() && !mine.Or(theirs).IsEmpty() {
		mine, theirs = move(b, mine, empty).And(open), move(b, theirs, empty).And(open)
		lead += mine.Count() - theirs.Count()
		open = open.Without(mine.Or(theirs))
	}
	return lead
}

var features = []games.Feature{
	{Name: "territory", Scale: 8},      // the lead in squares that a side reaches first, by queen's moves
	{Name: "king-territory", Scale: 8}, // the same by king's moves
	{Name: "liberties", Scale: 8},      // the lead in empty squares next to an amazon
	{Name: "empties", Scale: 16},
}

func measure(p Position, dst []float32) {
	b, empty := &boards[p.size], p.empty()
	dst[0] = float32(p.territory((*board).reach))
	dst[1] = float32(p.territory(func(b *board, from, _ bitboard.Set) bitboard.Set { return b.Around(from) }))
	dst[2] = float32(b.Around(p.mine).And(empty).Count() - b.Around(p.theirs).And(empty).Count())
	dst[3] = float32(empty.Count())
}

var (
	errNoAmazon = errors.New("the mover has no amazon there")
	errWay      = errors.New("an amazon goes in a straight line, over empty squares")
	errShot     = errors.New("an arrow flies in a straight line from where the amazon lands, over empty squares")
)

// fault says why a move is not legal, or is nil.
func (p *Position) fault(m games.Move) error {
	b, empty, from := &boards[p.size], p.empty(), bitboard.Of(origin(m))
	switch {
	case !p.mine.Meets(from):
		return errNoAmazon
	case !b.reach(from, empty).Has(target(m)):
		return errWay
	case !b.reach(bitboard.Of(target(m)), empty.Or(from)).Has(arrow(m)):
		return errShot
	}
	return nil
}

// moveText writes where the amazon stands, where it goes and where it shoots, as in d1-d7/g7.
func moveText(p Position, m games.Move) string {
	b := &boards[p.size]
	return b.Name(origin(m)) + "-" + b.Name(target(m)) + "/" + b.Name(arrow(m))
}

func parseMove(p Position, text string) (games.Move, error) {
	cells, err := boards[p.size].ReadCells(text, "d1-d5/b3")
	if err != nil {
		return 0, err
	}
	m := newMove(cells[0], cells[1], cells[2])
	return m, p.fault(m)
}

// String writes the squares from the top left as X for White, O for Black, A for an arrow or -, then the side to move.
func (p Position) String() string {
	amazons := [...]bitboard.Set{p.mine, p.theirs}
	return boards[p.size].Write(p.turn, amazons[p.turn], amazons[p.turn.Other()], p.arrows)
}

// parse reads a position of the same size.
func (p Position) parse(text string) (Position, error) {
	turn, sets, err := boards[p.size].Read(text)
	if err != nil {
		return p, err
	}
	p.mine, p.theirs, p.arrows, p.turn = sets[turn], sets[turn.Other()], sets[2], turn
	if max(p.mine.Count(), p.theirs.Count()) > amazonsEach {
		return p, fmt.Errorf("a side has at most %d amazons", amazonsEach)
	}
	return p, nil
}

// place allows a fifth amazon, which no text does.
func place(p Position, cell int, at games.Occupant) (Position, bool) {
	square := bitboard.Of(cell)
	p.mine, p.theirs, p.arrows = p.mine.Without(square), p.theirs.Without(square), p.arrows.Without(square)
	switch at.Owner {
	case p.turn:
		p.mine = p.mine.Or(square)
	case p.turn.Other():
		p.theirs = p.theirs.Or(square)
	}
	return p, true
}
