package games

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// Spec describes a game to [Define]. It needs a Name, a Start, and something for an evaluator to
// see: a Board, or Features, or both. Everything else is optional.
type Spec[P Position[P]] struct {
	Name  string // as typed on the command line: lower-case letters, digits and hyphens
	Start P
	Sides [2]string // what players call First and Second

	// A game of several sizes is defined once for each, under one Name. Commands then know it as
	// NAME-SIZE, and its UsualSize also as NAME alone.
	Size, UsualSize int

	Board   Board
	Pieces  []Piece // the kinds of piece that each side has, in the order of their planes; by default there is one
	Neutral []Piece // the kinds that belong to neither side, such as a wall

	// Counts is for a game of counts, such as Kalah. It fills in the number on each cell of the
	// Board, which then only lays the game out for people: an evaluator sees the Features alone.
	Counts func(p P, dst []int)

	// Symmetries are the rearrangements of the planes that change neither the rules nor the
	// features. Each maps a cell to its image. The identity may be left out.
	Symmetries [][]int

	Features []Feature
	Measure  func(p P, dst []float32) // fills in the Features, for the side to move

	// MoveText writes a legal move without spaces. By default a move is written as its number.
	MoveText func(p P, m Move) string
	// ParseMove reads spellings other than MoveText's, or says what is wrong with them.
	ParseMove func(p P, text string) (Move, error)
	// MoveWidth, if all moves are written with that many bytes, lets lists leave out the spaces.
	MoveWidth int
	// MoveCells lists the cells that a player touches to make a move, in order.
	MoveCells func(p P, m Move) []int

	// HowToPlay is a few lines of rules, which the page shows beside the board.
	HowToPlay string
	// Prompt tells a person what to choose as one of the MoveCells, of which the first is part 0. See [Prompts].
	Prompt func(p P, part int) string
	// Refusal says why no legal move begins with some cells, as a clause such as "the square is taken". There
	// is at least one cell. For "", Spar says what it can tell from the legal moves.
	Refusal func(p P, cells []int) string

	// Text writes a position on one line, and Parse reads it back.
	Text  func(p P) string
	Parse func(text string) (P, error)

	// Place returns a position with one cell of the board changed, unless there can be no such position. A
	// report then measures a piece's worth with what it adds to the features, and otherwise without.
	Place func(p P, cell int, at Occupant) (changed P, ok bool)

	Draws Draws[P]

	// Captures reports whether a legal move is one that a search for a quiet position must follow.
	Captures func(p P, m Move) bool
	Solver   Solver[P]
	Ending   Ending[P]

	// Formats and Protocols are those of other programs that can hold this game.
	Formats    []Format
	Protocols  []Protocol
	UCIVariant UCIVariant

	// OpeningPlies is the length of a random opening. The default is 4.
	OpeningPlies int
	// PerftCountsEnds makes a game that ends early count as one leaf in [Cursor.Perft].
	PerftCountsEnds bool

	// Over is a faster way to learn that a position has no moves.
	Over func(p P) bool
	// Legal is a faster way to learn whether Moves has a move, which may come from any position.
	Legal func(p P, m Move) bool
	// Vector is a faster way to look two plies ahead.
	Vector Vector
}

// Piece is a kind of piece.
type Piece struct {
	Name    string
	Symbols [2]rune // how First's and Second's are drawn in a terminal; a neutral piece has only the first
	// Worth is what the weighted piece counter gives for the piece, in hundredths: one number, or
	// one for each cell as its owner sees the board. Without it the counter uses Result's Margin.
	Worth []int
}

// Feature is a named number that is computed from a position.
type Feature struct {
	Name  string  `json:"name"`
	Scale float32 `json:"scale"` // its usual size, by which learners divide it; by default they measure it
}

// Draws are the rules that end a game although moves remain. The cursor applies them.
type Draws[P any] struct {
	// MaxPlies is the length at which a game is drawn. The default is 1,000.
	MaxPlies int

	// Clock returns the plies since the last move that cannot be undone, such as a capture. The
	// game is drawn when it reaches ClockLimit.
	Clock      func(p P) int
	ClockLimit int

	// Repetitions draws the game when a position stands for that many times. Key removes from a
	// position what does not count in comparing it, such as its clock.
	Repetitions int
	Key         func(p P) P

	// Dead reports that neither side can win any more.
	Dead func(p P) bool
}

// DefaultMaxPlies is there to end a game that would never end, and lies far beyond any usual one.
const DefaultMaxPlies = 1000

// PlyLimit is the highest limit that a game's length may be given.
const PlyLimit = 10_000

var gameName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)

// seenBoard returns the board that evaluators see.
func (s Spec[P]) seenBoard() Board {
	if s.Counts != nil {
		return Board{}
	}
	return s.Board
}

// withDefaults fills in the optional parts.
func (s Spec[P]) withDefaults() Spec[P] {
	cells := len(s.seenBoard().Cells)
	if s.Sides == [2]string{} {
		s.Sides = [2]string{"First", "Second"}
	}
	if len(s.Pieces) == 0 && cells > 0 {
		s.Pieces = []Piece{{Name: "piece"}}
	}
	s.Pieces = slices.Clone(s.Pieces)
	for kind := range s.Pieces {
		switch piece := &s.Pieces[kind]; {
		case piece.Symbols != [2]rune{}:
		case len(s.Pieces) == 1:
			piece.Symbols = [2]rune{'X', 'O'}
		default:
			piece.Symbols = [2]rune{'A' + rune(kind), 'a' + rune(kind)}
		}
	}
	s.Neutral = slices.Clone(s.Neutral)
	for kind := range s.Neutral {
		piece := &s.Neutral[kind]
		piece.Symbols[First] = cmp.Or(piece.Symbols[First], '#'+rune(kind))
	}
	s.Features = slices.Clone(s.Features)
	for i := range s.Features {
		s.Features[i].Scale = cmp.Or(s.Features[i].Scale, 1)
	}
	identity := make([]int, cells)
	for cell := range identity {
		identity[cell] = cell
	}
	others := slices.DeleteFunc(slices.Clone(s.Symmetries), func(images []int) bool {
		return slices.Equal(images, identity)
	})
	s.Symmetries = append([][]int{identity}, others...)
	if s.Board.Turned == nil {
		s.Board.Turned = identity
	}
	if s.MoveText == nil {
		s.MoveText = func(_ P, m Move) string { return fmt.Sprint(uint64(m)) }
	}
	if s.Draws.Key == nil {
		s.Draws.Key = func(p P) P { return p }
	}
	s.Draws.MaxPlies = cmp.Or(s.Draws.MaxPlies, DefaultMaxPlies)
	s.UCIVariant = s.UCIVariant.withDefaults()
	s.OpeningPlies = cmp.Or(s.OpeningPlies, 4)
	return s
}

// check finds what is wrong with a spec whose defaults are filled in, without playing the game.
func (s Spec[P]) check() error {
	cells := len(s.seenBoard().Cells)
	_, isPictured := any(&s.Start).(Pictured)
	hasWorth := func(p Piece) bool { return len(p.Worth) > 0 }
	isPermutation := func(images []int) bool {
		return slices.Equal(slices.Sorted(slices.Values(images)), s.Symmetries[0])
	}
	switch {
	case !gameName.MatchString(s.Name):
		return errors.New("its Name must be lower-case letters, digits and hyphens")
	case cells == 0 && len(s.Features) == 0:
		return errors.New("an evaluator has nothing to see: give it a Board or Features")
	case (s.Size > 0) != (s.UsualSize > 0) || min(s.Size, s.UsualSize) < 0:
		return errors.New("it needs both Size and UsualSize above 0, or neither")
	case s.Counts != nil && (len(s.Board.Cells) == 0 || len(s.Pieces)+len(s.Neutral) > 0):
		return errors.New("its Counts need a Board to lie on, with no Pieces")
	case cells == 0 && len(s.Pieces)+len(s.Neutral) > 0:
		return errors.New("it has Pieces but no Board")
	case cells > 0 && !isPictured:
		return errors.New("it has a Board, so its position needs the method Planes(dst []uint64), or its Spec needs Counts")
	case slices.ContainsFunc(s.Neutral, hasWorth):
		return errors.New("its Neutral pieces can have no Worth, since neither side owns them")
	case !s.Board.hasOwnCells():
		return fmt.Errorf("its Board.Lines and Board.Goals must keep to its %d cells", len(s.Board.Cells))
	case (len(s.Features) > 0) != (s.Measure != nil):
		return errors.New("it needs both Features and Measure, or neither")
	case (s.Text != nil) != (s.Parse != nil):
		return errors.New("it needs both Text and Parse, or neither")
	case (s.Draws.Clock != nil) != (s.Draws.ClockLimit > 0):
		return errors.New("it needs both Draws.Clock and Draws.ClockLimit, or neither")
	case (s.Solver.Solve != nil) && s.Solver.Left == nil:
		return errors.New("its Solver.Solve needs Solver.Left")
	case (s.Solver.Winner != nil) != (s.Solver.Reach != nil) || s.Solver.Winner != nil && s.Solver.Solve == nil:
		return errors.New("it needs both Solver.Winner and Solver.Reach, beside Solver.Solve, or neither")
	case (s.Ending.Positions != nil) != (s.Ending.Pieces > 0) || s.Ending.Pieces > 8:
		return errors.New("it needs both Ending.Positions and from 1 to 8 Ending.Pieces, or neither")
	case s.Draws.MaxPlies < 1 || s.Draws.MaxPlies > PlyLimit:
		return fmt.Errorf("its Draws.MaxPlies must be from 1 to %d", PlyLimit)
	case s.Draws.Repetitions < 0 || s.Draws.Repetitions == 1:
		return errors.New("its Draws.Repetitions must be at least 2")
	case s.OpeningPlies < 0 || s.MoveWidth < 0:
		return errors.New("its OpeningPlies and MoveWidth cannot be negative")
	case (s.Vector.Expand != nil) != (s.Vector.Reply != nil):
		return errors.New("it needs both Vector.Expand and Vector.Reply, or neither")
	case !isPermutation(s.Board.Turned):
		return fmt.Errorf("its Board.Turned must hold each of the %d cells once", cells)
	}
	for _, images := range s.Symmetries {
		if !isPermutation(images) {
			return fmt.Errorf("its symmetry %v must hold each of the %d cells once", images, cells)
		}
	}
	for _, piece := range s.Pieces {
		if n := len(piece.Worth); n > 1 && n != cells {
			return fmt.Errorf("the Worth of its %s must be 1 number or %d, not %d", piece.Name, cells, n)
		}
	}
	for i, feature := range s.Features {
		named := func(f Feature) bool { return f.Name == feature.Name }
		if feature.Name == "" || slices.IndexFunc(s.Features, named) != i || !(feature.Scale > 0) {
			return fmt.Errorf("its feature %q needs a name of its own and a positive Scale", feature.Name)
		}
	}
	return s.checkDeclared()
}
