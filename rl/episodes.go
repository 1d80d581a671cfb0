package rl

import (
	"cmp"
	"context"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

// episode is a game that was played. The replay buffer keeps its moves and not its positions: they
// are far smaller, and replaying them gives every position's children, which Q-learning needs.
type episode struct {
	games.Transcript
	Opponent games.Side // Nobody in self-play
}

// exploration is the chance of a random move in the next round.
func (r *run) exploration() float64 {
	if r.Games >= r.ExploreGames {
		return r.ExploreEnd
	}
	return r.Explore + (r.ExploreEnd-r.Explore)*float64(r.Games)/float64(r.ExploreGames)
}

// play plays a round's games with the newest network.
func (r *run) play(ctx context.Context, round int) ([]episode, arena.Tally, error) {
	learner, err := agents.FromModel(r.gym.Game, "the learner", r.Online)
	if err != nil {
		return nil, arena.Tally{}, err
	}
	learner.Options = search.Options{Depth: cmp.Or(r.PlayDepth, r.Depth), SecondBest: r.SecondBest, Epsilon: max(r.Epsilon, r.exploration())}
	var singles []arena.Match
	r.gym.Hall = r.Hall
	for _, bout := range r.gym.Deal(random.Derive(r.Seed, random.Training), round, r.roundGames) {
		bout.A = learner
		if bout.B, err = r.gym.Opponent(bout, learner); err != nil {
			return nil, arena.Tally{}, err
		}
		for range bout.Games {
			singles = append(singles, bout.Match)
			bout.From++
		}
	}

	episodes, outcomes := make([]episode, len(singles)), make(arena.Outcomes, len(singles))
	err = r.gym.Arena.Each(ctx, len(singles), func(ctx context.Context, c games.Cursor, i int) (err error) {
		if outcomes[i], err = singles[i].Play(ctx, c, singles[i].From); err != nil {
			return err
		}
		e := episode{Transcript: c.Transcript(), Opponent: outcomes[i].Side.Other()}
		if singles[i].B == learner {
			e.Opponent = games.Nobody
		}
		episodes[i] = e
		return nil
	})
	return episodes, outcomes.Tally(), err
}
