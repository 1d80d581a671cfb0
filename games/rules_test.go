package games_test

import (
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/builtin"
	"github.com/spar/spar/internal/dev/testgames"
)

// reordered is noughts and crosses with its moves listed backwards.
type reordered struct{ testgames.Noughts }

func (p reordered) Play(m games.Move) reordered { return reordered{p.Noughts.Play(m)} }

func (p reordered) Moves(buf []games.Move) []games.Move {
	buf = p.Noughts.Moves(buf)
	slices.Reverse(buf)
	return buf
}

// misere is noughts and crosses in which a row loses.
type misere struct{ testgames.Noughts }

func (p misere) Play(m games.Move) misere { return misere{p.Noughts.Play(m)} }

func (p misere) Result() games.Result {
	result := p.Noughts.Result()
	if result.Winner != games.Nobody {
		result.Winner = result.Winner.Other()
	}
	return result
}

func TestAFingerprintFollowsTheRulesAlone(t *testing.T) {
	const stored = "069b8d51b415a7fe" // agent files hold it
	board := games.Grid(3, 3)
	plain := games.Define(games.Spec[testgames.Noughts]{Name: "noughts", Board: board})
	refined := games.Define(games.Spec[reordered]{
		Name: "noughts", Board: board, Draws: games.Draws[reordered]{MaxPlies: 4},
		Features: []games.Feature{{Name: "one"}}, Measure: func(_ reordered, dst []float32) { dst[0] = 1 },
	})
	for _, same := range []*games.Game{plain, plain.WithMaxPlies(3), refined} {
		if same.Rules() != stored {
			t.Errorf("the same rules have the fingerprint %q, not %q", same.Rules(), stored)
		}
	}
	if games.Define(games.Spec[misere]{Name: "noughts", Board: board}).Rules() == stored {
		t.Error("a game with the other winner has the same fingerprint")
	}
}

func TestABuiltInGameHasNoFingerprint(t *testing.T) {
	for _, game := range builtin.Games {
		if game.Rules() != "" {
			t.Errorf("%s has one, which would change its agents' files", game.Name())
		}
	}
}
