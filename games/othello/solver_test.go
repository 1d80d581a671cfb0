package othello

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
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
			if c.Push(s.Best); *s.Margin != want || -slowMargin(c) != want {
				t.Fatalf("%v: got %d, want %d", c.History(), *s.Margin, want)
			}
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
		if nodes += s.Nodes; !strings.HasSuffix(strings.Split(line, ";")[1], score) || !strings.Contains(line, strings.ToUpper(c.MoveText(s.Best))+score+";") {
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
