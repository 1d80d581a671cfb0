package checkers

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/gametest"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

func Example() {
	c := Game.NewCursor()
	err := c.PushLine("11-15 22-18 15x22")
	fmt.Println(c.MoveText(c.Moves()[0]), c.MoveText(c.Moves()[1]), err)
	// Output: 26x17 25x18 <nil>
}

const (
	start   = "B:W21-32:B1-12"
	circles = "B:W6,7,8,14,15,16,22,23,24:BK2"
)

func at(fen string) games.Cursor {
	c := Game.NewCursor()
	must.Do(c.Load(fen))
	return c
}

func TestKeepsThePromisesOfAGame(t *testing.T) {
	must.Get(gametest.Check(t.Context(), Game, 50, 1))
	rng := random.New(1)
	for seed := range uint64(60) {
		s := spec()
		s.Start = must.Get(parse(randomBoard(rng).fen(games.First)))
		if len(s.Start.Moves(nil)) > 0 && bits.OnesCount64(s.Start.men|s.Start.kings) > 8 {
			must.Get(gametest.Check(t.Context(), games.Define(s).WithMaxPlies(games.PlyLimit), 1, seed))
		}
	}
}

func TestPerft(t *testing.T) {
	for fen, counts := range map[string][]uint64{
		start:   {7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564},
		circles: {14, 114, 266, 2026, 5399, 42264},
		"W:W27,19,18,11,7,6,5:B28,26,25,20,17,10,9,4,3,2": {9, 76, 458, 2509, 11995, 61781},
	} {
		for i, want := range counts {
			if got := must.Get(at(fen).Perft(t.Context(), i+1)); got != want {
				t.Errorf("%s: perft %d is %d, want %d", fen, i+1, got, want)
			}
		}
	}
}

// The slow rules keep a map of pieces on an 8 by 8 board that is never turned.
type (
	point struct{ x, y int }
	piece struct {
		owner games.Side
		king  bool
	}
	slowBoard map[point]piece
)

func (p point) number() int { return 4*p.y + p.x/2 + 1 }
func square(number int) point {
	y := (number - 1) / 4
	return point{(number-1)%4*2 + 1 - y%2, y}
}

func (b slowBoard) fen(turn games.Side) string {
	var lists [2][]string
	for number := 1; number <= 32; number++ {
		if p, ok := b[square(number)]; ok {
			lists[p.owner] = append(lists[p.owner], fmt.Sprint(map[bool]string{true: "K"}[p.king], number))
		}
	}
	return fmt.Sprintf("%c:W%s:B%s", "BW"[turn], strings.Join(lists[1], ","), strings.Join(lists[0], ","))
}

// hop adds to found every move that goes on from a square: by a step, or by as many jumps as it can.
func (b slowBoard) hop(from point, length int, text string, found map[string]slowBoard) (moved bool) {
	p := b[from]
	for _, d := range []point{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
		over, to := point{from.x + d.x, from.y + d.y}, point{from.x + length*d.x, from.y + length*d.y}
		_, taken := b[to]
		prey, hasPrey := b[over]
		if taken || min(to.x, to.y) < 0 || max(to.x, to.y) > 7 || !p.king && d.y != 1-2*int(p.owner) ||
			length == 2 && (!hasPrey || prey.owner == p.owner) {
			continue
		}
		after, crowned := maps.Clone(b), !p.king && to.y%7 == 0
		delete(after, from)
		delete(after, over)
		after[to], moved = piece{p.owner, p.king || crowned}, true
		longer := fmt.Sprintf("%s%c%d", text, " -x"[length], to.number())
		if length == 1 || crowned || !after.hop(to, 2, longer, found) {
			found[longer] = after
		}
	}
	return moved
}

func (b slowBoard) moves(turn games.Side) map[string]slowBoard {
	found := map[string]slowBoard{}
	for length := 2; length > 0 && len(found) == 0; length-- {
		for from, p := range b {
			if p.owner == turn {
				b.hop(from, length, fmt.Sprint(from.number()), found)
			}
		}
	}
	return found
}

func randomBoard(rng *random.Stream) slowBoard {
	b := slowBoard{}
	for i := range 2 + rng.IntN(22) {
		at := square(1 + rng.IntN(32))
		b[at] = piece{games.Side(i % 2), at.y%7 == 0 || rng.Happens(0.4)}
	}
	return b
}

func TestRulesMatchSlowOnes(t *testing.T) {
	rng, multiJumps := random.New(1), 0
	for range 1500 {
		board := randomBoard(rng)
		for c := at(board.fen(games.Side(rng.IntN(2)))); len(c.History()) < 12; {
			want := board.moves(c.Turn())
			if len(c.Moves()) != len(want) {
				t.Fatalf("%s has %d moves, want %v", c.Text(), len(c.Moves()), slices.Collect(maps.Keys(want)))
			}
			if len(want) == 0 {
				if c.Result().Winner != c.Turn().Other() {
					t.Fatalf("%s ends as %+v", c.Text(), c.Result())
				}
				break
			}
			for _, m := range c.Moves() {
				text := c.MoveText(m)
				c.Push(m)
				if c.Text() != want[text].fen(c.Turn()) {
					t.Fatalf("%s after %s gives %s", board.fen(c.Turn().Other()), text, c.Text())
				}
				c.Pop()
				multiJumps += min(strings.Count(text, "x")/2, 1)
			}
			m := c.Moves()[rng.IntN(len(want))]
			board = want[c.MoveText(m)]
			c.Push(m)
		}
	}
	if multiJumps < 500 {
		t.Errorf("there were only %d multi-jumps", multiJumps)
	}
}

func TestFortyMovesEachWithoutProgressDraw(t *testing.T) {
	c := at("B:WK32:BK1,4")
	must.Do(c.PushLine("4-8" + strings.Repeat(" 32-27 1-5 27-32 5-1", 20)))
	if len(c.Moves()) > 0 || c.Result().Winner != games.Nobody {
		t.Errorf("the game goes on, or ends as %+v", c.Result())
	}
	c.Pop()
	if len(c.Moves()) == 0 {
		t.Error("the game ended a ply early")
	}
}

func TestMetrics(t *testing.T) {
	// Black: 1 is on the edge, 10 is backed by 6 and 7, and K23 is alone. White: 29 is on the edge, 19 alone.
	want := [10]int{10, 1 - 3, 4 - 2, 1, 0, 2 - 1, 12 - 2 - 1, 0 - 1, 1, 0}
	// Black must take 19; White could step 19-15, 19-16 or 29-25.
	if got := must.Get(parse("B:W19,29:B1,6,7,10,K23")).metrics(); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMovesAreReadAsPeopleWriteThem(t *testing.T) {
	for _, test := range [][3]string{
		{start, "11x15!?", "11-15"},
		{"B:W14,22:B9", "9-25", "9x18x25"},
		{"[FEN \"w:wk18 : b 14.\"]", "18X9", "18x9"},
	} {
		if c := at(test[0]); c.MoveText(must.Get(c.ParseMove(test[1]))) != test[2] {
			t.Errorf("%q was misread", test)
		}
	}
}

func TestMistakesNameTheSquareOrTheMove(t *testing.T) {
	for _, test := range [][3]string{
		{start, "11-33", `"33" is not a square`},
		{start, "22-18", "no piece on 22"},
		{start, "9-18", "on 9 cannot go to 18"},
		{"B:W14,22:B1,9", "1-5", "compulsory"},
		{"B:W14,22:B1,9", "9x18", "must be finished"},
		{circles, "2x2", "several captures"},
	} {
		_, err := at(test[0]).ParseMove(test[1])
		must.Fail(t, err, test[2])
	}
	for fen, saying := range map[string]string{
		"B:W5:B5": "square 5 is given twice", "B:W2:B5": "square 2 would be a king", "B:W0:B5": `"0" is not a square`,
		"B:W9-5:B1": "backwards", "B:W9:W5": "one with B", "B::": "one with B", "": "side to move", "B:W5-32:B": "at most 12",
	} {
		must.Fail(t, Game.NewCursor().Load(fen), saying)
	}
}
