package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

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
	args := []string{"mine", "tournament", "othello", "greedy,depth=1", "wpc", "--games", "40", "--json"}
	var printed bytes.Buffer
	cli.Run(context.Background(), args, cli.Games(othello.Game), greedy, cli.Streams(nil, &printed, os.Stderr))
	var result struct{ Standings []struct{ Agent string } }
	if err := json.Unmarshal(printed.Bytes(), &result); err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Standings)
	// Output: [{wpc} {greedy,depth=1}]
}
