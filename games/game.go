package games

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Game is a game whose position type is hidden. It is immutable and safe to share between
// goroutines; the slices that its methods return must not be changed.
type Game struct {
	name            string
	family          string
	size, usualSize int
	sides           [2]string
	howToPlay       string
	board, layout   Board
	pieces, neutral []Piece
	unscaled        []int
	symmetries      [][]int
	features        []Feature
	formats         []Format
	protocols       []Protocol
	uciVariant      UCIVariant
	maxPlies        int
	clockLimit      int // 0 without a Clock
	openingPlies    int
	endingPieces    int
	captures        bool
	places          bool
	solver          bool
	drawless        bool
	rules           func() string
	branching       func() int
	newCursor       func(*Game) Cursor
	err             error
}

// Define makes a game from its rules. If the spec is incomplete, the game's Err says why.
func Define[P Position[P]](spec Spec[P]) *Game {
	var unscaled []int
	for f, feature := range spec.Features {
		if feature.Scale == 0 {
			unscaled = append(unscaled, f)
		}
	}
	spec = spec.withDefaults()
	game := &Game{
		name:         spec.Name,
		sides:        spec.Sides,
		howToPlay:    spec.HowToPlay,
		family:       spec.Name,
		size:         spec.Size,
		usualSize:    spec.UsualSize,
		board:        spec.seenBoard(),
		layout:       spec.Board,
		neutral:      spec.Neutral,
		unscaled:     unscaled,
		pieces:       spec.Pieces,
		symmetries:   spec.Symmetries,
		features:     spec.Features,
		formats:      spec.Formats,
		protocols:    spec.Protocols,
		uciVariant:   spec.UCIVariant,
		maxPlies:     spec.Draws.MaxPlies,
		openingPlies: spec.OpeningPlies,
		endingPieces: spec.Ending.Pieces,
		captures:     spec.Captures != nil,
		places:       spec.Place != nil,
		solver:       spec.Solver.Solve != nil,
		newCursor:    func(g *Game) Cursor { return newCursor(g, spec) },
	}
	game.branching = sync.OnceValue(func() int { return len(spec.Start.Moves(nil)) })
	game.rules = sync.OnceValue(game.fingerprint)
	if comesWithSpar[P]() {
		game.rules = func() string { return "" }
	}
	if spec.Size != spec.UsualSize {
		game.name = game.FullName()
	}
	if spec.Draws.Clock != nil {
		game.clockLimit = spec.Draws.ClockLimit
	}
	if err := spec.check(); err != nil {
		game.err = fmt.Errorf("game %q is badly defined: %w", game.name, err)
	}
	return game
}

// Err returns what is wrong with the game's [Spec]. A game with an error must not be played.
func (g *Game) Err() error { return g.err }

// Name returns the name that commands and agent files know the game by.
func (g *Game) Name() string { return g.name }

// Family returns the name without any size.
func (g *Game) Family() string { return g.family }

// Size returns which of its sizes the game has, or 0 if there is only one.
func (g *Game) Size() int { return g.size }

// FullName returns the name with its size spelled out, the usual one too.
func (g *Game) FullName() string {
	if g.size == 0 {
		return g.family
	}
	return fmt.Sprintf("%s-%d", g.family, g.size)
}

// IsNamed reports whether a name is the game's Name or its FullName.
func (g *Game) IsNamed(name string) bool { return name == g.name || name == g.FullName() }

// IsKin reports whether a name is that of some size of this game.
func (g *Game) IsKin(name string) bool {
	size, isSized := strings.CutPrefix(name, g.family+"-")
	_, err := strconv.Atoi(size)
	return name == g.family || isSized && err == nil
}

// Sibling quotes the name of another game, and gives its size if it is this game's usual one.
func (g *Game) Sibling(name string) string {
	if name == g.family && g.size > 0 {
		name = fmt.Sprintf("%s-%d", name, g.usualSize)
	}
	return fmt.Sprintf("%.40q", name)
}

// Find returns the first of some games that has a name, or nil.
func Find(all []*Game, name string) *Game {
	if i := slices.IndexFunc(all, func(g *Game) bool { return g.IsNamed(name) }); i >= 0 {
		return all[i]
	}
	return nil
}

// SideName returns what players call First or Second.
func (g *Game) SideName(side Side) string { return g.sides[side] }

// Board returns the board, which has no cells in a game of counts.
func (g *Game) Board() Board { return g.board }

// Layout returns the board that people see, which a game of counts may have too.
func (g *Game) Layout() Board { return g.layout }

// Pieces returns the kinds of piece that each side has.
func (g *Game) Pieces() []Piece { return g.pieces }

// Neutral returns the kinds of piece that belong to neither side.
func (g *Game) Neutral() []Piece { return g.neutral }

// Planes returns the number of planes.
func (g *Game) Planes() int { return 2*len(g.pieces) + len(g.neutral) }

// PlaneName says what a plane holds, such as "opposing king".
func (g *Game) PlaneName(plane int) string {
	kinds := len(g.pieces)
	switch {
	case plane < kinds:
		return "own " + g.pieces[plane].Name
	case plane < 2*kinds:
		return "opposing " + g.pieces[plane-kinds].Name
	}
	return g.neutral[plane-2*kinds].Name
}

// Symmetries returns the board's symmetries, the identity first.
func (g *Game) Symmetries() [][]int { return g.symmetries }

// Features returns the named features.
func (g *Game) Features() []Feature { return g.features }

// Unscaled returns the places of the features whose Scale the game does not give.
func (g *Game) Unscaled() []int { return g.unscaled }

// OpeningPlies returns the usual length of a random opening.
func (g *Game) OpeningPlies() int { return g.openingPlies }

// Branching returns the number of moves in the start position.
func (g *Game) Branching() int { return g.branching() }

// EndingPieces returns the most pieces in the game's [Ending], or 0 if it has none.
func (g *Game) EndingPieces() int { return g.endingPieces }

// HasCaptures reports whether the game says which of its moves capture.
func (g *Game) HasCaptures() bool { return g.captures }

// HasPlace reports whether [Cursor.Changed] gives true positions.
func (g *Game) HasPlace() bool { return g.places }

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
func (g *Game) Words() int { return g.Planes() * g.wordsPerPlane() }

// Bit returns where a cell of a plane is among a position's words: in word Bit/64, at Bit%64.
func (g *Game) Bit(plane, cell int) int { return plane*g.wordsPerPlane()*64 + cell }

func (g *Game) wordsPerPlane() int { return (len(g.board.Cells) + 63) / 64 }

// NewCursor returns a cursor at the start position.
func (g *Game) NewCursor() Cursor { return g.newCursor(g) }
