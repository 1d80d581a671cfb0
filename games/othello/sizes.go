package othello

import (
	"cmp"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/bitboard"
)

// The other sizes have rules of their own, so that the usual one keeps its single words and its vector code.

// otherBoard is what follows from a size.
type otherBoard struct {
	*bitboard.Grid
	bitboard.Notation
	corners, edges bitboard.Set
}

// otherBoards has the usual size too, for a test to hold the two sets of rules equal.
var otherBoards = [...]otherBoard{6: newOtherBoard(6), usualSize: newOtherBoard(usualSize), 10: newOtherBoard(10)}

func newOtherBoard(size int) otherBoard {
	grid := bitboard.NewGrid(size, size)
	atEnd := func(i int) bool { return i == 0 || i == size-1 }
	return otherBoard{
		Grid:     grid,
		Notation: bitboard.Notation{Board: games.Grid(size, size)},
		corners:  grid.Where(func(x, y int) bool { return atEnd(x) && atEnd(y) }),
		edges:    grid.Where(func(x, y int) bool { return atEnd(x) || atEnd(y) }),
	}
}

func otherSpec(size int) games.Spec[Sized] {
	b := &otherBoards[size]
	middle := size/2*size + size/2 // the lower right of the four
	start := Sized{
		mine:   bitboard.Of(middle - size).Or(bitboard.Of(middle - 1)),
		theirs: bitboard.Of(middle - size - 1).Or(bitboard.Of(middle)),
		size:   uint8(size),
	}
	spec := games.Spec[Sized]{
		Name: "othello", Size: size, UsualSize: usualSize,
		Start:           start,
		Sides:           [2]string{"Black", "White"},
		Board:           b.Board,
		Pieces:          []games.Piece{{Name: "disc", Worth: squareWeights(size)}},
		Symmetries:      b.Board.Symmetries(),
		Features:        features,
		Measure:         Sized.measure,
		MoveText:        func(_ Sized, m games.Move) string { return b.Name(int(m)) },
		ParseMove:       Sized.parseMove,
		MoveCells:       func(_ Sized, m games.Move) []int { return []int{int(m)} },
		HowToPlay:       howToPlay,
		Prompt:          games.Prompts[Sized](prompt),
		Refusal:         func(p Sized, cells []int) string { return refusal(!p.empty().Has(cells[0])) },
		Text:            Sized.String,
		Parse:           start.parse,
		Place:           bitboard.Placer(start.parse),
		Solver:          games.Solver[Sized]{Left: func(p Sized) int { return p.empty().Count() }},
		OpeningPlies:    8,
		PerftCountsEnds: true,
		Over:            Sized.stuck,
	}
	if len(b.Name(size*size-1)) == len("a1") {
		spec.MoveWidth = len("a1")
	}
	return spec
}

// Sized is a position of Othello on another board than 8×8.
type Sized struct {
	mine, theirs bitboard.Set
	turn         games.Side
	size         uint8
}

func (p *Sized) empty() bitboard.Set { return otherBoards[p.size].All.Without(p.mine.Or(p.theirs)) }

// legal returns the empty squares that lie just beyond a run of their discs from one of mine.
func (b *otherBoard) legal(mine, theirs bitboard.Set) (squares bitboard.Set) {
	for d := range bitboard.Directions {
		squares = squares.Or(b.Step(b.Slide(mine, theirs, d), d))
	}
	return squares.Without(mine.Or(theirs))
}

func (p Sized) stuck() bool {
	b := &otherBoards[p.size]
	return b.legal(p.mine, p.theirs).IsEmpty() && b.legal(p.theirs, p.mine).IsEmpty()
}

// Turn returns the side to move. Black is First.
func (p Sized) Turn() games.Side { return p.turn }

// Moves appends the legal moves: the squares in order, or a pass if only the opponent can move.
func (p Sized) Moves(buf []games.Move) []games.Move {
	squares := otherBoards[p.size].legal(p.mine, p.theirs)
	if squares.IsEmpty() && !p.stuck() {
		return append(buf, games.Pass)
	}
	return squares.AppendMoves(buf)
}

// Play returns the position after a legal move.
func (p Sized) Play(m games.Move) Sized {
	var gained bitboard.Set
	if m != games.Pass {
		b, disc := &otherBoards[p.size], bitboard.Of(int(m))
		gained = disc
		for d := range bitboard.Directions {
			if run := b.Slide(disc, p.theirs, d); b.Step(run, d).Meets(p.mine) {
				gained = gained.Or(run)
			}
		}
	}
	return Sized{mine: p.theirs.Without(gained), theirs: p.mine.Or(gained), turn: p.turn.Other(), size: p.size}
}

// Result returns Black's lead in discs. When the game is over, the winner gets the empty squares.
func (p Sized) Result() games.Result {
	lead := p.mine.Count() - p.theirs.Count()
	if p.stuck() {
		lead += cmp.Compare(lead, 0) * p.empty().Count()
	}
	return games.ByLeadOf(p.turn, lead)
}

// Planes writes the mover's discs and the opponent's.
func (p Sized) Planes(dst []uint64) {
	otherBoards[p.size].Put(dst, 0, p.mine)
	otherBoards[p.size].Put(dst, 1, p.theirs)
}

func (p Sized) measure(dst []float32) {
	b, empty := &otherBoards[p.size], p.empty()
	count := func(squares bitboard.Set) float32 { return float32(squares.Count()) }
	lead := func(squares bitboard.Set) float32 { return count(p.mine.And(squares)) - count(p.theirs.And(squares)) }
	myMoves, theirMoves := b.legal(p.mine, p.theirs), b.legal(p.theirs, p.mine)
	risky := b.Around(empty.And(b.corners))
	copy(dst, []float32{
		count(myMoves),
		count(theirMoves),
		count(myMoves.And(b.corners)),
		count(theirMoves.And(b.corners)),
		lead(b.All),
		lead(b.Around(empty)),
		lead(b.corners),
		lead(risky.Without(b.edges)),
		lead(risky.And(b.edges)),
		lead(b.anchored(p.mine).Or(b.anchored(p.theirs))),
		count(empty),
		float32(empty.Count() % 2),
	})
}

// anchored returns the edge discs that an unbroken run joins to a corner of the same colour.
func (b *otherBoard) anchored(discs bitboard.Set) (runs bitboard.Set) {
	corners, between := discs.And(b.corners), discs.And(b.edges).Without(b.corners)
	if corners.IsEmpty() {
		return runs
	}
	for _, d := range [...]bitboard.Direction{bitboard.North, bitboard.East, bitboard.South, bitboard.West} {
		runs = runs.Or(b.Slide(corners, between, d))
	}
	return runs
}

func (p Sized) parseMove(text string) (games.Move, error) {
	if isPass(text) {
		return games.Pass, nil
	}
	b := &otherBoards[p.size]
	squares, err := b.ReadCells(text, "c2")
	switch {
	case err != nil:
		return 0, err
	case !p.empty().Has(squares[0]):
		return 0, errTaken
	case !b.legal(p.mine, p.theirs).Has(squares[0]):
		return 0, errNoFlips
	}
	return games.Move(squares[0]), nil
}

// String writes the squares from a1 as X for Black, O for White or -, then the side to move.
func (p Sized) String() string {
	discs := [...]bitboard.Set{p.mine, p.theirs}
	return otherBoards[p.size].Write(p.turn, discs[p.turn], discs[p.turn.Other()])
}

// parse reads a position of the same size.
func (p Sized) parse(text string) (Sized, error) {
	turn, discs, err := otherBoards[p.size].Read(text)
	if err != nil {
		return p, err
	}
	return Sized{mine: discs[turn], theirs: discs[turn.Other()], turn: turn, size: p.size}, nil
}
