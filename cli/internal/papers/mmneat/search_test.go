package mmneat

import (
	"math"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

func TestItFindsTheMinimaxValueAndYetPlaysAFewWorseMoves(t *testing.T) {
	const depth, plies = 3, 50 // which end before the search meets a full board
	wpc, c := opponents.WPC(othello.Game), othello.Game.NewCursor()
	exact := search.New(wpc, search.Options{Depth: depth}, 0)
	p := player{evaluator: wpc, depth: depth, ceiling: float32(math.Inf(1)), isCounter: true, rng: random.New(1)}
	moves, worse := 0, 0
	for game := range uint64(60) {
		chance := opponents.Random(game)
		for c.Reset(); len(c.History()) < plies && len(c.Moves()) > 0; c.Push(must.Get(chance.Move(t.Context(), c))) {
			lines := must.Get(exact.Analyze(t.Context(), c)).Lines
			minimax := lines[0].Score.Value(wpc)
			if len(lines) == 1 || math.Abs(minimax) > 100 { // it sees no finished game as such
				continue
			}
			chosen := must.Get(p.Move(t.Context(), c))
			if got := float64(p.values[p.best()].sum) / 100; got != minimax {
				t.Fatalf("%s is worth %v, not %v", c.Text(), minimax, got)
			}
			moves++
			for _, line := range lines {
				if line.Move == chosen && line.Score < lines[0].Score {
					worse++
				}
			}
		}
	}
	// MM-NEAT itself does in 3.5% of its moves, in its own games and its own order of moves.
	if share := float64(worse) / float64(moves); share < 0.02 || share > 0.06 {
		t.Errorf("%d of %d moves are worse than minimax", worse, moves)
	}
}
