package cli_test

import (
	"context"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/search"
)

func ExampleAgent() {
	greedy := cli.Agent("greedy", func(*games.Game) (agents.Agent, error) {
		return agents.Agent{Evaluator: search.EvaluatorFunc(func(v games.View) float32 { return float32(v.Margin()) })}, nil
	})
	args := []string{"mine", "analyze", "othello", "greedy,depth=1", "--moves", "f5"}
	cli.Run(context.Background(), args, cli.Games(othello.Game), greedy)
	// Output:
	// . . . . . . . .     a1 b1 c1 d1 e1 f1 g1 h1
	// . . . . . . . .     a2 b2 c2 d2 e2 f2 g2 h2
	// . . . . . . . .     a3 b3 c3 d3 e3 f3 g3 h3
	// . . . O X . . .     a4 b4 c4 d4 e4 f4 g4 h4
	// . . . X X X . .     a5 b5 c5 d5 e5 f5 g5 h5
	// . . . . . . . .     a6 b6 c6 d6 e6 f6 g6 h6
	// . . . . . . . .     a7 b7 c7 d7 e7 f7 g7 h7
	// . . . . . . . .     a8 b8 c8 d8 e8 f8 g8 h8
	//
	// White to move. Static value -3.0000.
	//
	// move   value at depth 1
	// f4     +0.0000
	// d6     +0.0000
	// f6     +0.0000
}
