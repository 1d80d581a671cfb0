// Package ladder gives an agent's strength as the playouts that plain MCTS needs to match it. That scale
// needs no knowledge of a game, and goes on rising where a fixed opponent is always beaten.
package ladder

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

// Each rung has twice the playouts of the one below.
const (
	Bottom = 1
	Top    = 1 << 20 // at which a move takes seconds
	start  = 32      // below which games cost next to nothing, and few agents lie
)

// A rung's first match is short, so that the climb is quick. Later ones grow, so that luck moves it less.
const (
	firstMatch, longestMatch = 4, 32
	settled                  = 10 // matches, after which every other one may leave the staircase
	enoughAtEnd              = 64 // games at an end of the ladder, after which more would say nothing new
)

// Climb is a series of matches between an agent and MCTS. It is a staircase (Dixon and Mood, 1948): up a rung
// after each match that the agent does not lose, and down after one that it does. So most games are close.
type Climb struct {
	Game     *games.Game
	Agent    *agents.Agent
	Openings arena.Openings
	Seed     uint64

	// Games and Playouts, unless 0, are the most that it may spend.
	Games, Playouts int
	// Watch, if set, hears of the games so far, and of the next rung.
	Watch func(games, playouts int)
}

// Rate plays until a limit is reached, or the agent is plainly beyond an end of the ladder. With an error it
// also returns the rating from the matches that were finished.
func (c Climb) Rate(ctx context.Context, venue arena.Venue) (Rating, error) {
	played := map[int]arena.Outcomes{}
	gamesSpent, playoutsSpent, moves := 0, 0, movesEach(c.Game)
	for stair, matches := start, 1; !isBeyond(played); matches++ {
		playouts := stair
		if matches >= settled && matches%2 == 0 {
			playouts = cmp.Or(pastOpenEnd(estimate(rungsOf(played))), stair)
		}
		length := min(firstMatch+len(played[playouts])/4*2, longestMatch)
		if c.Games > 0 {
			length = min(length, c.Games-gamesSpent)
		}
		if length < 2 || c.Playouts > 0 && playoutsSpent+length*moves*playouts > c.Playouts {
			break
		}
		if c.Watch != nil {
			c.Watch(gamesSpent, playouts)
		}
		outcomes, err := c.play(ctx, venue, playouts, len(played[playouts]), length&^1)
		if err != nil {
			return estimate(rungsOf(played)), err
		}
		played[playouts] = append(played[playouts], outcomes...)
		gamesSpent += len(outcomes)
		moves = int(outcomes.Mean(func(game arena.Outcome) float64 { return float64(game.Plies) }))/2 + 1
		playoutsSpent += len(outcomes) * moves * playouts
		switch {
		case playouts != stair:
		case outcomes.Tally().Score() >= 0.5:
			stair = min(2*stair, Top)
		default:
			stair = max(stair/2, Bottom)
		}
	}
	return estimate(rungsOf(played)), nil
}

// pastOpenEnd returns a rung well away from a rating whose interval lacks an end, or else 0. Close games say
// little of how fast the score falls, and without that the interval cannot close.
func pastOpenEnd(r Rating) int {
	const away = 4 // times the playouts, at which one side wins about three games in four
	if r.Playouts == nil || r.Low != nil && r.High != nil {
		return 0
	}
	below := 1 << (bits.Len(uint(*r.Playouts)) - 1)
	if r.Low == nil {
		return max(below/away, Bottom)
	}
	return min(below*away, Top)
}

func (c Climb) play(ctx context.Context, venue arena.Venue, playouts, from, length int) (arena.Outcomes, error) {
	// A program's own agent of this name would change the scale, so its catalog is not asked.
	rung, err := agents.Catalog(nil).Load(c.Game, fmt.Sprintf("mcts,nodes=%d", playouts), search.Options{})
	if err != nil {
		return nil, err
	}
	seed := random.Derive(c.Seed, uint64(playouts))
	outcomes, err := venue.Play(ctx, arena.Match{A: c.Agent, B: rung, Openings: c.Openings, Seed: seed, From: from, Games: length})
	return slices.Concat(outcomes...), err
}

// movesEach returns the moves of one side in a random game.
func movesEach(game *games.Game) int {
	c, rng := game.NewCursor(), random.New(0)
	for len(c.Moves()) > 0 {
		c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
	}
	return len(c.History())/2 + 1
}

func isBeyond(played map[int]arena.Outcomes) bool {
	bottom, top := played[Bottom], played[Top]
	return len(bottom) >= enoughAtEnd && bottom.Score().High < 0.5 || len(top) >= enoughAtEnd && top.Tally().Score() >= 0.5
}

func rungsOf(played map[int]arena.Outcomes) []Rung {
	rungs := []Rung{}
	for _, playouts := range slices.Sorted(maps.Keys(played)) {
		tally := played[playouts].Tally()
		rungs = append(rungs, Rung{Playouts: playouts, Tally: tally, Score: tally.Score()})
	}
	return rungs
}
