// Package ladder gives an agent's strength as the playouts that plain MCTS needs to match it. That scale
// needs no knowledge of a game, and goes on rising where a fixed opponent is always beaten.
package ladder

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

// The playouts of the rungs.
const (
	Bottom = 1
	Top    = 1 << 20 // at which a move takes seconds
	start  = 32      // below which games cost next to nothing, and few agents lie
)

// The first matches are short, so that the climb is quick. Later ones grow, to keep all workers busy.
const (
	firstMatch, longestMatch = 4, 32
	gamesPerPair             = 32 // played so far, for each pair of games that a match grows by
	enoughAtEnd              = 64 // games at an end of the ladder, after which more would say nothing new
)

// Climb is a series of matches between an agent and MCTS. They are played in turn on a rung that the agent should just
// beat and on one that should just beat it, since those are the games that give an interval its ends.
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
	played := results{}
	gamesSpent, playoutsSpent, moves := 0, 0, movesEach(c.Game)
	for side := +1.0; !played.areBeyond(); side = -side {
		playouts := nextRung(played.rungs(), gamesSpent, side)
		length := min(firstMatch+gamesSpent/gamesPerPair*2, longestMatch)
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
			return estimate(played), err
		}
		played[playouts] = append(played[playouts], outcomes...)
		gamesSpent += len(outcomes)
		moves = int(outcomes.Mean(func(game arena.Outcome) float64 { return float64(game.Plies) }))/2 + 1
		playoutsSpent += len(outcomes) * moves * playouts
	}
	return estimate(played), nil
}

// Both the lead that a rung is chosen for and the gap between rungs shrink with the square root of the games.
const (
	leadScale  = 2.0  // so that half of the games show the lead by about three standard errors
	widestLead = 0.25 // past which rungs would be dear, and say little
	gapScale   = 3.0  // in doublings: finer rungs would each have too few games
)

// nextRung returns the playouts at which a side, +1 for the agent and -1 for MCTS, should lead by as little as
// the games can show.
func nextRung(rungs []Rung, games int, side float64) int {
	if len(rungs) == 0 {
		return start
	}
	precision := math.Sqrt(float64(games))
	lead := min(leadScale/precision, widestLead)
	aim := fit(rungs).crossing(0.5 + float64(side*lead))
	switch {
	case math.IsInf(aim, 1):
		aim = height(rungs[len(rungs)-1].Playouts) + 1
	case math.IsInf(aim, -1):
		aim = height(rungs[0].Playouts) - 1
	}
	rungsPerDoubling := 1.0
	for 2*rungsPerDoubling*gapScale <= precision {
		rungsPerDoubling *= 2
	}
	playouts := playoutsAt(math.Round(aim*rungsPerDoubling) / rungsPerDoubling)
	return min(max(int(math.Round(playouts)), Bottom), Top)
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

// results are the games of each rung, by its playouts. They come in pairs that share an opening.
type results map[int]arena.Outcomes

func (r results) areBeyond() bool {
	bottom, top := r[Bottom], r[Top]
	return len(bottom) >= enoughAtEnd && r.showLead([]int{Bottom}, -1) || len(top) >= enoughAtEnd && top.Tally().Score() >= 0.5
}

func (r results) rungs() []Rung {
	rungs := []Rung{}
	for _, playouts := range slices.Sorted(maps.Keys(r)) {
		tally := r[playouts].Tally()
		rungs = append(rungs, Rung{Playouts: playouts, Tally: tally, Score: tally.Score()})
	}
	return rungs
}
