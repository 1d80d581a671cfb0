package tournament

import (
	"slices"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

const openingPlies = 8

// roundRobin is a tournament of three quick agents.
func roundRobin(games int) Tournament {
	wpc := opponents.WPC(othello.Game)
	return Tournament{Games: games, Openings: arena.RandomOpenings(openingPlies), Seed: 1, Agents: []*agents.Agent{
		{Name: "wpc", Evaluator: wpc, Options: search.Options{Depth: 1}},
		{Name: "noisy", Evaluator: wpc, Options: search.Options{Depth: 1, Epsilon: 0.2}},
		{Name: "random", Player: opponents.Random},
	}}
}

func TestEveryPairingHasTheSameOpenings(t *testing.T) {
	matches := roundRobin(6).Matches()
	for i := range matches {
		matches[i].Record = true
	}
	played := must.Get(arena.New(othello.Game, 0).Play(t.Context(), matches...))
	for i, outcomes := range played {
		for n, game := range outcomes {
			if !slices.Equal(game.Transcript.Moves[:openingPlies], played[0][n].Transcript.Moves[:openingPlies]) {
				t.Errorf("game %d of pairing %d has an opening of its own", n, i)
			}
		}
	}
}
