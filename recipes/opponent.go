package recipes

import (
	"context"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

const (
	counter = "wpc"
	// sampler is the quickest MCTS that plays with some sense on a large board.
	sampler = "mcts,nodes=100"
	// samplerCost is about how many games against the counter take as long as one against that.
	samplerCost = 10
)

// Opponent returns the fixed agent that a game's runs play and are measured against by default. It is wpc,
// unless that knows nothing of the game.
func Opponent(game *games.Game) string {
	return opponent(game, func() learn.Survey { return learn.NewSurvey(game) })
}

// opponent tries the counter against a blank evaluator. Where a side can move twice, as to capture after
// closing a mill, the margin may change only with the second move.
func opponent(game *games.Game, survey func() learn.Survey) string {
	hasWorth := slices.ContainsFunc(game.Pieces(), func(p games.Piece) bool { return len(p.Worth) > 0 })
	if game.Err() != nil || hasWorth || winsAt(game, 1) || survey().MovesTwice && winsAt(game, 2) {
		return counter
	}
	return sampler
}

// winsAt plays the counter against a blank evaluator at one depth. Each colour keeps its seed
// through a pair of games, so a counter that values nothing scores exactly a half.
func winsAt(game *games.Game, depth int) bool {
	const (
		pairs = 40
		lead  = 14 // wins more than losses at any time, which chance gives about one time in ten
	)
	c, total := game.NewCursor(), 0
	for n := range uint64(2 * pairs) {
		side := games.Side(n % 2)
		var players [2]search.Player
		players[side] = search.New(opponents.WPC(game), search.Options{Depth: depth}, random.Derive(n/2, uint64(side)))
		players[side.Other()] = search.New(search.Playouts{}, search.Options{Depth: depth}, random.Derive(n/2, uint64(side.Other())))
		c.Reset()
		if arena.PlayOut(context.Background(), c, players, nil) != nil {
			return true // the run will meet the same fault, and name it
		}
		outcome, _ := c.Result().For(side)
		total += outcome
		if total >= lead {
			return true
		}
	}
	return false
}

// suitOpponents puts the game's own default in the place of wpc.
func suitOpponents(s *learn.Settings, opponent string) {
	if opponent == counter {
		return
	}
	if s.Yardstick == counter {
		s.Yardstick = opponent
	}
	if !slices.Contains(s.Opponents, counter) {
		return
	}
	for i := range s.Opponents {
		if s.Opponents[i] == counter {
			s.Opponents[i] = opponent
		}
	}
	s.Budget = max(s.Budget/samplerCost, min(s.Budget, fewestGames))
}

// fewestGames is the least that a default budget is lowered to for its opponent.
const fewestGames = 10_000
