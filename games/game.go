package games

import "fmt"

// Game is a game whose position type is hidden. It is immutable and safe to share between
// goroutines; the slices that its methods return must not be changed.
type Game struct {
	name         string
	sides        [2]string
	board        Board
	pieces       []Piece
	symmetries   [][]int
	features     []Feature
	formats      []Format
	protocols    []Protocol
	maxPlies     int
	clockLimit   int // 0 without a Clock
	openingPlies int
	endingPieces int
	captures     bool
	solver       bool
	drawless     bool
	newCursor    func(*Game) Cursor
	err          error
}

// Define makes a game from its rules. If the spec is incomplete, the game's Err says why.
func Define[P Position[P]](spec Spec[P]) *Game {
	spec = spec.withDefaults()
	game := &Game{
		name:         spec.Name,
		sides:        spec.Sides,
		board:        spec.Board,
		pieces:       spec.Pieces,
		symmetries:   spec.Symmetries,
		features:     spec.Features,
		formats:      spec.Formats,
		protocols:    spec.Protocols,
		maxPlies:     spec.Draws.MaxPlies,
		openingPlies: spec.OpeningPlies,
		endingPieces: spec.Ending.Pieces,
		captures:     spec.Captures != nil,
		solver:       spec.Solver.Solve != nil,
		newCursor:    func(g *Game) Cursor { return newCursor(g, spec) },
	}
	if spec.Draws.Clock != nil {
		game.clockLimit = spec.Draws.ClockLimit
	}
	if err := spec.check(); err != nil {
		game.err = fmt.Errorf("game %q is badly defined: %w", spec.Name, err)
	}
	return game
}

// Err returns what is wrong with the game's [Spec]. A game with an error must not be played.
func (g *Game) Err() error { return g.err }

// Name returns the name that commands and agent files know the game by.
func (g *Game) Name() string { return g.name }

// SideName returns what players call First or Second.
func (g *Game) SideName(side Side) string { return g.sides[side] }

// Board returns the board, which has no cells in a game of counts.
func (g *Game) Board() Board { return g.board }

// Pieces returns the kinds of piece.
func (g *Game) Pieces() []Piece { return g.pieces }

// Symmetries returns the board's symmetries, the identity first.
func (g *Game) Symmetries() [][]int { return g.symmetries }

// Features returns the named features.
func (g *Game) Features() []Feature { return g.features }

// OpeningPlies returns the usual length of a random opening.
func (g *Game) OpeningPlies() int { return g.openingPlies }

// EndingPieces returns the most pieces in the game's [Ending], or 0 if it has none.
func (g *Game) EndingPieces() int { return g.endingPieces }

// HasCaptures reports whether the game says which of its moves capture.
func (g *Game) HasCaptures() bool { return g.captures }

// HasSolver reports whether the game has a [Solver] of its own.
func (g *Game) HasSolver() bool { return g.solver }

// MaxPlies returns the length at which a game is drawn.
func (g *Game) MaxPlies() int { return g.maxPlies }

// WithMaxPlies returns the same game with another limit on its length; 0 keeps the limit.
func (g *Game) WithMaxPlies(plies int) *Game {
	limited := *g
	if plies > 0 {
		limited.maxPlies = min(plies, PlyLimit)
	}
	return &limited
}

// WithoutDraws returns the same game with none of its [Draws] but the [PlyLimit], as people play it
// until one of them claims a draw.
func (g *Game) WithoutDraws() *Game {
	free := g.WithMaxPlies(PlyLimit)
	free.drawless = true
	return free
}

// Words returns how many words all the planes of a position take.
func (g *Game) Words() int { return 2 * len(g.pieces) * g.wordsPerPlane() }

// Bit returns where a cell of a plane is among a position's words: in word Bit/64, at Bit%64.
func (g *Game) Bit(plane, cell int) int { return plane*g.wordsPerPlane()*64 + cell }

func (g *Game) wordsPerPlane() int { return (len(g.board.Cells) + 63) / 64 }

// NewCursor returns a cursor at the start position.
func (g *Game) NewCursor() Cursor { return g.newCursor(g) }
