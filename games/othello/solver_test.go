package othello

import (
	"cmp"
	"fmt"
	"math/bits"
	"os"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/simd"
	"github.com/spar/spar/internal/dev/must"
)

// slowMargin is the solver's slow twin.
func slowMargin(c games.Cursor) int {
	if len(c.Moves()) == 0 {
		_, margin := c.Result().For(c.Turn())
		return margin
	}
	best := -widest
	for _, m := range c.Moves() {
		c.Push(m)
		best = max(best, -slowMargin(c))
		c.Pop()
	}
	return best
}

func TestTheSolverFindsTheMarginOfMinimax(t *testing.T) {
	c, rng := Game.NewCursor(), random.New(1)
	for game := range 200 {
		for c.Reset(); len(c.Moves()) > 0 && c.Left() > 1+game%10; {
			c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
		}
		if len(c.Moves()) > 0 {
			want, s := slowMargin(c), must.Get(c.Solve(t.Context(), func(int) {}))
			c.Push(s.Best)
			if *s.Margin != want || -slowMargin(c) != want {
				t.Fatalf("%v: got %d, want %d", c.History(), *s.Margin, want)
			}
			c.Pop()
			winner := must.Get(c.SolveWinner(t.Context(), func(int) {}))
			c.Push(winner.Best)
			if winner.Outcome != s.Outcome || cmp.Compare(0, slowMargin(c)) != s.Outcome {
				t.Fatalf("%v: got %+v, with a margin of %d", c.History(), winner, want)
			}
		}
	}
}

func TestBroadeningChangesNoMargin(t *testing.T) {
	rng := random.New(1)
	for range 12 {
		p := spec().Start
		for empties(p) > 16 && len(p.Moves(nil)) > 0 {
			p = p.Play(p.Moves(nil)[rng.IntN(len(p.Moves(nil)))])
		}
		_, got, _ := newSolver(t.Context(), p, func(int) {}).broaden(p, -widest, widest)
		plain := newSolver(t.Context(), p, func(int) {})
		plain.breadth = mostMoves
		if _, want, _ := plain.narrow(p, -widest, widest, 0); got != want {
			t.Errorf("%s: got %d, want %d", p, got, want)
		}
	}
}

func TestTheLastSquaresAndTheOptionsEqualTheirTwins(t *testing.T) {
	rng, canBeWide := random.New(1), simd.Wide
	defer func() { simd.Wide = canBeWide }()
	for n := range 20_000 {
		simd.Wide = canBeWide && n%2 == 0
		var empty uint64
		for range rng.IntN(lastFew + 1) {
			empty |= 1 << rng.IntN(64)
		}
		mine := rng.Uint64()
		for range rng.IntN(5) { // lopsided boards have passes, and games that end early
			mine &= rng.Uint64()
		}
		mine, theirs, target := mine&^empty, ^mine&^empty, rng.IntN(2*widest)-widest
		got, gotNodes := finish(mine, theirs, oddQuarters(empty), target)
		if want, nodes := finishGo(mine, theirs, oddQuarters(empty), target); got != want || gotNodes != nodes {
			t.Fatalf("%x and %x, for %d: got %t in %d nodes, want %t in %d", mine, theirs, target, got, gotNodes, want, nodes)
		}
		if legal(mine, theirs) == 0 {
			continue
		}
		var fast, slow options
		fast.list(mine, theirs)
		slow.listGo(mine, theirs)
		for i := range max(fast.count, slow.count) {
			if fast.planes[0][i] != slow.planes[0][i] || fast.planes[1][i] != slow.planes[1][i] ||
				fast.squares[i] != slow.squares[i] || fast.replies[i] != slow.replies[i] {
				t.Fatalf("%x and %x: option %d differs", mine, theirs, i)
			}
		}
	}
}

func TestOddQuartersAreThoseThatCountingFinds(t *testing.T) {
	rng := random.New(1)
	for range 1000 {
		squares, want := rng.Uint64(), uint64(0)
		for _, quarter := range quarters {
			if bits.OnesCount64(squares&quarter)%2 == 1 {
				want |= quarter
			}
		}
		if got := oddQuarters(squares); got != want {
			t.Fatalf("%x: got %x, want %x", squares, got, want)
		}
	}
}

func TestStableDiscsAreNeverFlipped(t *testing.T) {
	rng, found := random.New(1), uint64(0)
	for range 300 {
		var safe uint64
		for p := spec().Start; len(p.Moves(nil)) > 0; p = p.Play(p.Moves(nil)[rng.IntN(len(p.Moves(nil)))]) {
			black, white := p.discs()
			if safe&^black != 0 {
				t.Fatalf("%s has lost %x", p, safe&^black)
			}
			safe |= stable(black, white)
		}
		found |= safe
	}
	if ^found != 0 {
		t.Errorf("no disc on %x was ever stable", ^found)
	}
}

// solveFForum solves the magazine's endgames. Each line ends with its moves and their scores, the best first.
func solveFForum(t testing.TB, numbers string) (nodes int) {
	c := Game.NewCursor()
	for line := range strings.Lines(strings.TrimSpace(string(must.Get(os.ReadFile(must.Data(t, "othello/endgames/fforum-"+numbers+".obf")))))) {
		must.Do(c.Load(line))
		s := must.Get(c.Solve(t.Context(), func(int) {}))
		score := fmt.Sprintf(":%+d", *s.Margin)
		nodes += s.Nodes
		if !strings.HasSuffix(strings.Split(line, ";")[1], score) || !strings.Contains(line, strings.ToUpper(c.MoveText(s.Best))+score+";") {
			t.Errorf("%s: got %s%s", line, c.MoveText(s.Best), score)
		}
	}
	return nodes
}

func TestThePublishedEndgamesSolveToTheirScores(t *testing.T) { solveFForum(t, "1-19") }

func BenchmarkFForum(b *testing.B) {
	for _, numbers := range []string{"1-19", "20-39"} {
		b.Run(numbers, func(b *testing.B) {
			nodes := 0
			for b.Loop() {
				nodes += solveFForum(b, numbers)
			}
			b.ReportMetric(float64(nodes)/b.Elapsed().Seconds(), "nodes/s")
		})
	}
}
