package chess

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	oracle "github.com/corentings/chess/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/gametest"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

func Example() {
	c := Game.NewCursor()
	err := c.PushLine("1. f3 e7e5 2. g4 Qh4#")
	fmt.Println(c.Text(), Game.SideName(c.Result().Winner), err)
	// Output: rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3 Black <nil>
}

func at(fen string) games.Cursor {
	c := Game.NewCursor()
	must.Do(c.Load(fen))
	return c
}

func TestKeepsThePromisesOfAGame(t *testing.T) { must.Get(gametest.Check(t.Context(), Game, 6, 1)) }

func TestPerft(t *testing.T) {
	checked := 0
	for line := range strings.Lines(string(must.Get(os.ReadFile(must.Data(t, "chess/perft-standard6.epd"))))) {
		for i, field := range strings.Split(line, ";")[1:] {
			want := must.Get(strconv.ParseUint(strings.Fields(field)[1], 10, 64))
			if testing.Short() && want > 1e6 {
				break
			}
			if got := must.Get(at(line).Perft(t.Context(), i+1)); got != want {
				t.Errorf("%s: perft %d is %d", line, i+1, got)
			}
			checked++
		}
	}
	if checked < 18 {
		t.Errorf("the file gave only %d counts", checked)
	}
}

func TestRulesAgreeWithAnotherLibrary(t *testing.T) {
	rng, mates := random.New(1), 0
	withoutEnPassant := func(fen string) []string { return slices.Delete(strings.Fields(fen), 3, 4) }
	for range 60 {
		c, theirs := Game.NewCursor(), oracle.StartingPosition()
		for len(c.Moves()) > 0 {
			var got, want []string
			for _, m := range c.Moves() {
				got = append(got, c.MoveText(m))
			}
			moves := theirs.ValidMoves()
			for _, m := range moves {
				want = append(want, m.String())
			}
			slices.Sort(got)
			if !slices.Equal(got, slices.Sorted(slices.Values(want))) || !slices.Equal(withoutEnPassant(c.Text()), withoutEnPassant(theirs.String())) {
				t.Fatalf("%s has %v, but %s has %v", c.Text(), got, theirs, want)
			}
			m := &moves[rng.IntN(len(moves))]
			c.Push(must.Get(c.ParseMove(oracle.AlgebraicNotation{}.Encode(theirs, m))))
			theirs = theirs.Update(m)
		}
		game := oracle.NewGame(must.Get(oracle.FEN(theirs.String())))
		if draws := game.EligibleDraws(); game.Outcome() == oracle.NoOutcome && len(draws) > 1 {
			must.Do(game.Draw(draws[1]))
		}
		outcome := []oracle.Outcome{oracle.WhiteWon, oracle.BlackWon, oracle.Draw}[c.Result().Winner]
		if game.Outcome() != outcome && (outcome != oracle.Draw || !repeatedThrice(c)) {
			t.Fatalf("%s ends as %+v, not %s", c.Text(), c.Result(), game.Outcome())
		} else if outcome != oracle.Draw {
			mates++
		}
	}
	if mates == 0 {
		t.Error("no game ended in mate")
	}
}

func repeatedThrice(c games.Cursor) bool {
	last, times := strings.Fields(c.Text())[:4], 1
	for len(c.History()) > 0 {
		c.Pop()
		if slices.Equal(strings.Fields(c.Text())[:4], last) {
			times++
		}
	}
	return times == 3
}

func TestEachDrawRuleEndsTheGameOnItsPlyAndMateComesFirst(t *testing.T) {
	for _, test := range []struct {
		fen, line string
		winner    games.Side
	}{
		{"7k/8/5K2/8/8/8/8/6Q1 w", "Qg6", games.Nobody},
		{"7k/8/8/8/8/8/p7/KN6 w", "Kxa2", games.Nobody},
		{"5b1k/8/8/8/8/8/p7/K1B5 w", "Kxa2", games.Nobody},
		{"7k/8/8/8/8/8/8/KR6 w - - 98 80", "Rb2 Kg8", games.Nobody},
		{"7k/8/8/8/8/8/8/R3K3 w Q", "Rb1 Kg8 Ra1 Kh8 Rb1 Kg8 Ra1 Kh8 Rb1", games.Nobody}, // the first position could castle
		{"7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", games.First},
	} {
		c := at(test.fen)
		if err := c.PushLine(test.line); err != nil || len(c.Moves()) > 0 || c.Result().Winner != test.winner {
			t.Errorf("%+v: %v, %+v", test, err, c.Result())
		}
	}
	if len(at("4b2k/8/8/8/8/8/8/K1B5 w").Moves()) == 0 {
		t.Error("bishops on opposite colours can mate")
	}
}

func TestAnEnPassantThatIsNotLegalHidesNoRepetition(t *testing.T) {
	c := at("8/8/8/8/R3p2k/8/3P4/K7 w - - 0 1")
	must.Do(c.PushLine("d4 Kh5 Kb1 Kh4 Ka1 Kh5 Kb1 Kh4 Ka1"))
	if len(c.Moves()) > 0 {
		t.Errorf("%s is not drawn", c.Text())
	}
}

func TestFeatures(t *testing.T) {
	view := at("4k3/8/8/1n1P4/P7/P7/5PP1/4R1K1 b - - 0 1").Here().At(0)
	for name, want := range map[string]float32{
		"material": 3 - 10, "pawns": -5, "mobility": 6 + 5 - (12 + 3), "centre": 1 - 3, "development": 1, "doubled-pawns": -1,
		"isolated-pawns": -3, "passed-pawns": -5, "pawn-advance": -6, "king-shield": -2, "king-danger": 1, "king-centre": 3 - 1,
		"threat": 1, "in-check": 1, "king-distance": -7,
	} {
		if got := view.Feature(slices.IndexFunc(features, func(f games.Feature) bool { return f.Name == name })); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	for fen, saying := range map[string]string{
		"": "side to move", "8/8 w": "2 ranks", "4k3/8/8/8/8/8/8/4K4 w": "rank 1 has 9", "4k3/8/8/8/8/8/8/4X3 w": "no piece",
		"8/8/8/8/8/8/8/4K3 w": "one king", "P3k3/8/8/8/8/8/8/4K3 w": "stand on a8", "4k3/8/8/8/8/8/8/4K3 w k": "rook on h8",
		"4k3/8/8/8/8/8/8/4K3 w - e6": "just passed", "4k3/8/8/8/8/8/8/K3R3 w": "is in check", "4k3/8/8/8/8/8/8/4K3 w - - -1 1": "the clock",
	} {
		must.Fail(t, Game.NewCursor().Load(fen), saying)
	}
	for move, saying := range map[string]string{"a8": "what the pawn becomes", "Nd2": "several", "O-O": "can go to g1", "hello": "write it as"} {
		_, err := at("4k3/P7/8/8/8/5N2/8/1N2K3 w").ParseMove(move)
		must.Fail(t, err, saying)
	}
}

func TestMovesAllocateNothing(t *testing.T) {
	p, buf := spec().Start, make([]games.Move, 0, 256)
	if n := testing.AllocsPerRun(10, func() { p = p.Play(p.Moves(buf)[0]); p.Result() }); n > 0 {
		t.Errorf("%v allocations a move", n)
	}
}
