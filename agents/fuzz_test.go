package agents_test

import (
	"bytes"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games/othello"
)

// FuzzRead wants every file to be refused, or to play a legal move.
func FuzzRead(f *testing.F) {
	const features = `{"format":1,"game":"othello","depth":2,"inputs":{"board":"none","features":[{"name":"mobility","scale":8}]},`
	f.Add([]byte(features + `"graph":{"nodes":[{"bias":0,"activation":"relu"},{"bias":1,"activation":"tanh"}],"links":[{"from":0,"to":1,"weight":1},{"from":1,"to":2,"weight":2}]}}`))
	f.Add([]byte(features + `"mlp":{"layers":[{"biases":[0,1],"weights":[1,2]},{"biases":[0],"weights":[1,2]}],"output":"tanh"}}`))
	f.Add([]byte(`{"format":1,"game":"othello","depth":1,"inputs":{"board":"planes","symmetric":true},
		"tuples":{"phases":2,"tables":[{"placements":[[0],[63]],"weights":[0,1,2,3,4,5]}],"linear":[0,1],"output":"linear"}}`))
	f.Add([]byte("{ 1 { 1 2 { 0 } { 7 } { -1 0 1 } } }"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if agent, err := agents.Read(othello.Game, bytes.NewReader(text)); err == nil {
			agent.Depth = min(agent.Depth, 2)
			if _, err := agent.Choose(t.Context(), othello.Game.NewCursor(), 0); err != nil {
				t.Fatal(err)
			}
		}
	})
}
