package review_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/review"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/builtin"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/search"
)

func load(game *games.Game, spec string) *agents.Agent {
	return must.Get(agents.Catalog{}.Load(game, spec, search.Options{}))
}

func moveNamed(c games.Cursor, text string) games.Move {
	return c.Moves()[slices.IndexFunc(c.Moves(), func(m games.Move) bool { return c.MoveText(m) == text })]
}

func after(game *games.Game, moves string) games.Cursor {
	c := game.NewCursor()
	for text := range strings.FieldsSeq(moves) {
		c.Push(moveNamed(c, text))
	}
	return c
}

// ending returns a random game, some plies before its end.
func ending(game *games.Game, plies int, rng *random.Stream) games.Cursor {
	c := game.NewCursor()
	for len(c.Moves()) > 0 {
		c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
	}
	for range min(plies, len(c.History())) {
		c.Pop()
	}
	return c
}

// outcomeOf returns +1, 0 or -1: the result of perfect play after a move, for the side that plays it.
func outcomeOf(t *testing.T, c games.Cursor, m games.Move) int {
	mover := c.Turn()
	c.Push(m)
	defer c.Pop()
	outcome := must.Get(search.Solve(t.Context(), c, nil)).Outcome
	if c.Turn() != mover {
		return -outcome
	}
	return outcome
}

func TestTheSolverBearsOutEveryClaimInOthelloEndings(t *testing.T) {
	rng, said := random.New(1), map[string]int{}
	reviewers := []*agents.Agent{review.Deeper(othello.Game, *load(othello.Game, "wpc")), load(othello.Game, "mcts,nodes=200")}
	for n := range 200 {
		c := ending(othello.Game, 12, rng)
		for len(c.Moves()) > 0 {
			played := c.Moves()[rng.IntN(len(c.Moves()))]
			v := must.Get(review.Move(t.Context(), reviewers[n%2], c, played))
			best, own := must.Get(search.Solve(t.Context(), c, nil)).Outcome, outcomeOf(t, c, played)
			want := ""
			switch {
			case own < best && own < 0:
				want = "loses the game"
			case own < best:
				want = "lets a win go"
			}
			if v.Cost != want || (v.Loss > 0) != (own < best) || outcomeOf(t, c, moveNamed(c, v.Best)) != best {
				t.Fatalf("in ending %d the best outcome is %d and the move's is %d, but the verdict is %+v", n, best, own, v)
			}
			said[v.Cost]++
			c.Push(played)
		}
	}
	t.Log(said)
	if said["loses the game"] == 0 || said["lets a win go"] == 0 {
		t.Error("a kind of claim was never made")
	}
}

func TestWithoutASolverAChangeOfResultIsStillProved(t *testing.T) {
	game, rng, claims := games.Find(builtin.Games, "hex-5"), random.New(2), 0
	for _, spec := range []string{"wpc,depth=3", "wpc,depth=3,search=selective", "mcts,nodes=100"} {
		agent := load(game, spec)
		for range 60 {
			c := ending(game, 3, rng)
			if len(c.Moves()) > 8 { // too slow to solve
				continue
			}
			played := c.Moves()[rng.IntN(len(c.Moves()))]
			v := must.Get(review.Move(t.Context(), agent, c, played))
			if v.Cost != "loses the game" && v.Cost != "lets a win go" {
				continue
			}
			claims++
			if outcomeOf(t, c, played) >= outcomeOf(t, c, moveNamed(c, v.Best)) {
				t.Errorf("%s wrongly says %+v", spec, v)
			}
		}
	}
	if claims == 0 {
		t.Error("no claim was made")
	}
}

func TestAMainLineHasNoFault(t *testing.T) {
	c := after(chess.Game, "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4 g8f6 e1g1 f8e7 f1e1 b7b5 a4b3 d7d6")
	for _, v := range must.Get(review.Game(t.Context(), review.Deeper(chess.Game, *load(chess.Game, "wpc")), c, func(int) {})) {
		if v.Worst || v.Cost != "" {
			t.Errorf("%s %s", v.Move, v.Cost)
		}
	}
}

func TestRealFaultsInChessAreNamed(t *testing.T) {
	const toStalemate = "e2e3 a7a5 d1h5 a8a6 h5a5 h7h5 h2h4 a6h6 a5c7 f7f6 c7d7 e8f7 d7b7 d8d3 b7b8 d3h7 b8c8 f7g6"
	for _, test := range []struct {
		moves, played, want string
		isMarked            bool
	}{
		{"e2e4 e7e5 g1f3", "d8h4", "costs 9.00", true},
		{"f2f3 e7e5", "g2g4", "runs into a forced loss", true},
		{"f2f3 e7e5 g2g4", "a7a6", "passes up a forced win", false},
		{"f2f3 e7e5 g2g4", "f8a3", "passes up a forced win", true},
		{toStalemate, "c8e6", "costs", true},
	} {
		c := after(chess.Game, test.moves)
		v := must.Get(review.Move(t.Context(), load(chess.Game, "wpc"), c, moveNamed(c, test.played)))
		if !strings.HasPrefix(v.Cost, test.want) || (v.Loss > 0) != test.isMarked {
			t.Errorf("%s %s, with a loss of %v: want %q", test.played, cmp.Or(v.Cost, "costs nothing"), v.Loss, test.want)
		}
	}
}

func TestMCTSRecommendsTheMoveThatItWouldPlay(t *testing.T) {
	agent, rng := load(othello.Game, "mcts,nodes=30"), random.New(3)
	for range 20 {
		c := ending(othello.Game, 40, rng)
		choice := must.Get(must.Get(agent.NewAnalyzer()).Best(t.Context(), c)).Move
		if v := must.Get(review.Move(t.Context(), agent, c, choice)); v.Loss > 0 {
			t.Errorf("its own choice %s", v.Cost)
		}
	}
}
