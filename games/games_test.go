package games_test

import (
	"fmt"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/internal/formats/display"
)

func ExampleDefine() {
	game := games.Define(games.Spec[testgames.Noughts]{Name: "tic-tac-toe", Board: games.Grid(3, 3)})
	c := game.NewCursor()
	err := c.PushLine("4 0 8")
	fmt.Print(display.Diagram(c, nil), len(c.Moves()), err)
	// Output:
	// O . .     a1 b1 c1
	// . X .     a2 b2 c2
	// . . X     a3 b3 c3
	// 6 <nil>
}

// token walks round a ring of three cells for ever.
type token struct{ cell, steps int }

func (p token) Turn() games.Side                    { return games.Side(p.steps % 2) }
func (p token) Moves(buf []games.Move) []games.Move { return append(buf, 1) }
func (p token) Play(games.Move) token               { return token{(p.cell + 1) % 3, p.steps + 1} }
func (p token) Result() games.Result                { return games.Result{Margin: 5} }
func (p token) Planes(dst []uint64)                 { dst[0] = 1 << p.cell }

func TestEachDrawRuleEndsTheGame(t *testing.T) {
	for plies, draws := range map[int]games.Draws[token]{
		1000: {},
		7:    {MaxPlies: 7},
		9:    {Clock: func(p token) int { return p.steps }, ClockLimit: 9},
		12:   {Repetitions: 3, Key: func(p token) token { return token{p.cell, p.steps % 2} }},
		2:    {Dead: func(p token) bool { return p.cell == 2 }},
	} {
		c := games.Define(games.Spec[token]{Name: "ring", Board: games.Grid(3, 1), Draws: draws}).NewCursor()
		for len(c.Moves()) > 0 {
			foreseen := len(c.Children().Exceptions()) > 0
			c.Push(1)
			if foreseen != (len(c.Moves()) == 0) {
				t.Fatalf("at ply %d a batch and the cursor disagree on the end", len(c.History()))
			}
		}
		if len(c.History()) != plies || c.Result() != (games.Result{Winner: games.Nobody, Margin: 5}) {
			t.Errorf("want a draw after %d plies, got %+v after %d", plies, c.Result(), len(c.History()))
		}
	}
}

func TestAnIncompleteSpecSaysWhatItLacks(t *testing.T) {
	board := games.Grid(3, 1)
	for saying, spec := range map[string]games.Spec[token]{
		"its Name":                  {Name: "Ring", Board: board},
		"nothing to see":            {Name: "ring"},
		"both Features and Measure": {Name: "ring", Features: []games.Feature{{Name: "cell"}}},
		"each of the 3 cells once":  {Name: "ring", Board: board, Symmetries: [][]int{{0, 0, 1}}},
		"1 number or 3":             {Name: "ring", Board: board, Pieces: []games.Piece{{Worth: []int{1, 2}}}},
	} {
		must.Fail(t, games.Define(spec).Err(), saying)
	}
}

func TestOnlyASquareBoardHasEightSymmetries(t *testing.T) {
	if square, oblong := len(games.Grid(5, 5).Symmetries()), len(games.Grid(7, 6).Symmetries()); square != 8 || oblong != 4 {
		t.Errorf("got %d and %d", square, oblong)
	}
}
