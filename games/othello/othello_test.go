package othello

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/gametest"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/simd"
)

func Example() {
	c := Game.NewCursor()
	if err := c.PushLine("f5 d6"); err != nil {
		panic(err)
	}
	for _, m := range c.Moves() {
		fmt.Print(c.MoveText(m), " ")
	}
	// Output: c3 c4 c5 c6 c7
}

func TestKeepsThePromisesOfAGame(t *testing.T) {
	defer func(wide bool) { simd.Wide = wide }(simd.Wide)
	for _, wide := range []bool{simd.Wide, false} {
		simd.Wide = wide
		if _, err := gametest.Check(t.Context(), Game, 100, 1); err != nil {
			t.Fatalf("with AVX-512 %t: %v", wide, err)
		}
	}
}

func TestPerft(t *testing.T) {
	for i, want := range []uint64{4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284} {
		if got, _ := Game.NewCursor().Perft(t.Context(), i+1); got != want {
			t.Errorf("perft %d is %d, want %d", i+1, got, want)
		}
	}
}

// slowFlips walks from a square in each direction, one square at a time.
func slowFlips(mine, theirs uint64, square int) (flipped uint64) {
	at := func(x, y int) uint64 {
		if x < 0 || x > 7 || y < 0 || y > 7 {
			return 0
		}
		return 1 << (8*y + x)
	}
	if (mine|theirs)>>square&1 != 0 {
		return 0
	}
	for direction := range 9 {
		dx, dy := direction%3-1, direction/3-1
		x, y, run := square%8+dx, square/8+dy, uint64(0)
		for ; at(x, y)&theirs != 0; x, y = x+dx, y+dy {
			run |= at(x, y)
		}
		if at(x, y)&mine != 0 {
			flipped |= run
		}
	}
	return flipped
}

func slowMoves(mine, theirs uint64) (moves []games.Move, squares uint64) {
	for square := range 64 {
		if slowFlips(mine, theirs, square) != 0 {
			moves, squares = append(moves, games.Move(square)), squares|1<<square
		}
	}
	return moves, squares
}

func TestRulesMatchSlowOnes(t *testing.T) {
	rng, passes := random.New(1), 0
	for range 300 {
		for p := spec().Start; ; {
			want, squares := slowMoves(p.mine, p.theirs)
			for _, m := range want {
				disc, flipped := uint64(1)<<m, slowFlips(p.mine, p.theirs, int(m))
				after := Position{p.theirs &^ flipped, p.mine | flipped | disc, p.turn.Other()}
				if p.Play(m) != after || flipsGo(p.mine, p.theirs, disc) != flipped {
					t.Fatalf("%v: move %d gives %v, want %v", p, m, p.Play(m), after)
				}
			}
			if replies, _ := slowMoves(p.theirs, p.mine); want == nil && replies != nil {
				want, passes = []games.Move{games.Pass}, passes+1
			}
			if got := p.Moves(nil); !slices.Equal(got, want) || legalGo(p.mine, p.theirs) != squares {
				t.Fatalf("%v: moves are %v, want %v", p, got, want)
			}
			if want == nil {
				break
			}
			p = p.Play(want[rng.IntN(len(want))])
		}
	}
	if passes == 0 {
		t.Error("no game had a pass")
	}
}

func TestEmptySquaresGoToTheWinner(t *testing.T) {
	c := Game.NewCursor()
	if err := c.PushLine("d3c3b3d2e1d6d7e3f4"); err != nil {
		t.Fatal(err)
	}
	if want := (games.Result{Winner: games.First, Margin: 64}); len(c.Moves()) > 0 || c.Result() != want {
		t.Errorf("the shortest game ends as %+v", c.Result())
	}
}

func TestLinesReadAsPeopleTypeThem(t *testing.T) {
	want := Game.NewCursor()
	if err := want.PushLine("f5d6c3"); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"F5D6C3", " f5 d6\tc3\r", "1. f5 d6 2.c3", "f5,d6,c3"} {
		if c := Game.NewCursor(); c.PushLine(line) != nil || c.Text() != want.Text() {
			t.Errorf("%q reads as %s", line, c.Text())
		}
	}
}

func TestAForcedPassMayBeLeftOut(t *testing.T) {
	for _, line := range []string{"c1", "pass c1", "PAc1"} {
		c := Game.NewCursor()
		if err := c.Load("OX" + strings.Repeat("-", 62) + " X"); err != nil {
			t.Fatal(err)
		}
		if err := c.PushLine(line); err != nil || !slices.Equal(c.History(), []games.Move{games.Pass, 2}) {
			t.Errorf("%q plays %v, %v", line, c.History(), err)
		}
	}
}

func TestBadTextNamesTheFault(t *testing.T) {
	empty := strings.Repeat("-", 63)
	for want, err := range map[string]error{
		`ply 2: "a1" is not a legal move: it would flip no disc (White can play f4 d6 f6)`: Game.NewCursor().PushLine("f5a1"),
		"squares go from a1 to h8": Game.NewCursor().PushLine("z9"),
		"it has 64 marks":          Game.NewCursor().Load(empty + " X"),
		"square h8 holds 'Q'":      Game.NewCursor().Load(empty + "Q X"),
		"the side to move is 'Q'":  Game.NewCursor().Load(empty + "- Q"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFeaturesOfAKnownPosition(t *testing.T) {
	p, err := parse("XXO----- -O------ -------- -------- -------- -------- ------O- ------X- X")
	if err != nil {
		t.Fatal(err)
	}
	got := make([]float32, len(features))
	measure(p, got)
	// Black has d1, b3, c3 and g6; White has none. g7 and g8 lie next to an empty corner.
	if want := []float32{4, 0, 0, 0, 0, 0, 1, -1, 1, 1, 58, 0}; !slices.Equal(got, want) {
		t.Errorf("features are %v, want %v", got, want)
	}
}
