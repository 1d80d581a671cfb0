package models

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/internal/base/suggest"
)

// Encoding is a way to turn the board into numbers.
type Encoding string

// The encodings. Cells are numbered as the mover sees them.
const (
	NoBoard Encoding = "none"
	// Planes has an input for each cell of each plane, which is 1 where a piece stands.
	Planes Encoding = "planes"
	// Signed has an input for each cell: the value of the mover's piece there, or minus the value
	// of the opponent's.
	Signed Encoding = "signed"
	// Sliding has the inputs of Planes, and after the features those of a [Window]: one for each of its
	// places in each plane, and in one more that marks what is off the board. A node that reads them slides.
	Sliding Encoding = "sliding"
)

// Inputs say what a model sees: first the board, then the features, each divided by its scale.
type Inputs struct {
	Board       Encoding        `json:"board"`
	PieceValues []float32       `json:"piece_values,omitempty"` // for Signed, one for each kind
	Features    []games.Feature `json:"features" strict:"optional"`
	// Symmetric makes the value the mean, before the last squashing, over the board's symmetries.
	Symmetric bool `json:"symmetric" strict:"optional"`
}

// NewInputs returns an encoding of a game's board, followed by some features.
func NewInputs(game *games.Game, board Encoding, features []games.Feature) Inputs {
	in := Inputs{Board: board, Features: append([]games.Feature{}, features...)}
	for kind := 0; board == Signed && kind < len(game.Pieces()); kind++ {
		in.PieceValues = append(in.PieceValues, float32(1+2*kind)) // in checkers, the usual 1 and 3
	}
	return in
}

// Names returns a name for each input.
func (in Inputs) Names(game *games.Game) (names []string) {
	cells := game.Board().Cells
	for input := range in.BoardInputs(game) {
		name := cells[input%len(cells)].Name
		if in.Board != Signed {
			name = game.PlaneName(input/len(cells)) + " " + name
		}
		names = append(names, name)
	}
	for _, feature := range in.Features {
		names = append(names, feature.Name)
	}
	return append(names, in.Window(game).names(game)...)
}

// BoardInputs returns the number of inputs that come before the features.
func (in Inputs) BoardInputs(game *games.Game) int {
	switch in.Board {
	case Signed:
		return len(game.Board().Cells)
	case Planes, Sliding:
		return game.Planes() * len(game.Board().Cells)
	}
	return 0
}

// Window returns what a sliding node sees, which has no places unless the encoding is [Sliding].
func (in Inputs) Window(game *games.Game) Window {
	if in.Board != Sliding {
		return Window{}
	}
	return newWindow(game, sharedEntries)
}

// Distinct returns the inputs that no symmetry maps to an earlier one. A symmetric model with no
// hidden nodes needs no others. Those of a window are left out, since only hidden nodes read them.
func (in Inputs) Distinct(game *games.Game) ([]int, error) {
	l, err := in.layOut(game)
	if err != nil {
		return nil, err
	}
	var distinct []int
	for input := range l.fixed {
		mapsDown := func(images []int) bool { return images[input%l.cells] < input%l.cells }
		if input >= l.board || !slices.ContainsFunc(l.symmetries, mapsDown) {
			distinct = append(distinct, input)
		}
	}
	return distinct, nil
}

// layout is where a model's inputs lie in the positions of a game.
type layout struct {
	Inputs
	game                *games.Game
	cells, kinds        int
	board, fixed, count int // where the inputs of the board end, those of the features, and those of the window
	window              Window
	rows                []int   // for each feature, its place among the game's
	symmetries          [][]int // those that the model averages over
}

func (in Inputs) layOut(game *games.Game) (*layout, error) {
	l := &layout{Inputs: in, game: game, cells: len(game.Board().Cells), kinds: len(game.Pieces())}
	switch in.Board {
	case NoBoard, Planes:
	case Sliding:
		if in.Symmetric {
			return nil, errors.New("its encoding is sliding, which cannot be symmetric: set encoding=planes")
		}
	case Signed:
		if len(in.PieceValues) != l.kinds {
			return nil, fmt.Errorf("inputs.piece_values has %d values, and %s needs %d: one for each kind of piece", len(in.PieceValues), game.Name(), l.kinds)
		}
		if len(game.Neutral()) > 0 {
			return nil, fmt.Errorf("%s has neutral pieces, which the encoding signed cannot show: use planes", game.Name())
		}
	default:
		return nil, suggest.Unknown("board encoding", string(in.Board), []string{"none", "planes", "signed", "sliding"})
	}
	l.board, l.window = in.BoardInputs(game), in.Window(game)
	var known []string
	for _, feature := range game.Features() {
		known = append(known, feature.Name)
	}
	for _, feature := range in.Features {
		row := slices.Index(known, feature.Name)
		if row < 0 {
			return nil, suggest.Unknown("feature", feature.Name, known)
		}
		if !(feature.Scale > 0) || slices.Contains(l.rows, row) {
			return nil, fmt.Errorf("feature %s must come once, with a positive scale", feature.Name)
		}
		l.rows = append(l.rows, row)
	}
	l.fixed = l.board + len(l.rows)
	l.count = l.fixed + (game.Planes()+1)*len(l.window.Places)
	if l.count == 0 {
		return nil, errors.New("it has no inputs")
	}
	l.symmetries = game.Symmetries()
	if !in.Symmetric || l.board == 0 {
		l.symmetries = l.symmetries[:1]
	}
	return l, nil
}

// states returns the number of things that a cell can hold, with nothing as one.
func (l *layout) states() int { return l.game.Planes() + 1 }

// spread adds the weight of a board input to the weights of the bits that it reads under a symmetry.
func (l *layout) spread(bits []float32, input int, weight float32, images []int) {
	cell := images[input%l.cells]
	if l.Board != Signed {
		bits[l.game.Bit(input/l.cells, cell)] += weight
		return
	}
	for kind, value := range l.PieceValues {
		bits[l.game.Bit(kind, cell)] += float32(weight * value)
		bits[l.game.Bit(l.kinds+kind, cell)] -= float32(weight * value)
	}
}

// inputTerms returns, under each of the game's symmetries, the input that each bit of the planes sets.
func (l *layout) inputTerms() (all [][]kernel.Term) {
	for _, images := range l.game.Symmetries() {
		terms := make([]kernel.Term, 64*l.game.Words())
		for plane := range l.game.Planes() {
			for cell, image := range images {
				term := kernel.Term{Row: uint32(plane*l.cells + cell), Value: 1}
				if l.Board == Signed {
					term = kernel.Term{Row: uint32(cell), Value: l.PieceValues[plane%l.kinds] * float32(1-plane/l.kinds*2)}
				}
				terms[l.game.Bit(plane, image)] = term
			}
		}
		all = append(all, terms)
	}
	return all
}

// featuresOf returns a batch's features if the model reads any, since they are costly to compute.
func (l *layout) featuresOf(b *games.Batch) []float32 {
	if len(l.rows) == 0 {
		return nil
	}
	return b.Features()
}
