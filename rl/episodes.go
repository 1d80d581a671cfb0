package rl

import (
	"cmp"
	"context"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/search"
)

// exploration is the chance of a random move in the next round.
func (r *run) exploration() float64 {
	if r.task.Games >= r.ExploreGames {
		return r.ExploreEnd
	}
	return r.Explore + (r.ExploreEnd-r.Explore)*float64(r.task.Games)/float64(r.ExploreGames)
}

// play plays a round's games with the newest network.
func (q *state) play(ctx context.Context) ([]learn.Episode, error) {
	learner, err := agents.FromModel(q.task.Game, "the learner", q.Online)
	if err != nil {
		return nil, err
	}
	learner.Options = search.Options{
		Depth:      cmp.Or(q.PlayDepth, q.Depth),
		SecondBest: q.SecondBest,
		Epsilon:    max(q.Epsilon, q.exploration()),
	}
	return q.task.Episodes(ctx, learner, q.task.StepGames())
}

// recall draws old games from the replay buffer, to go with some new ones.
func (q *state) recall(fresh int) (old []learn.Episode) {
	for range int(q.Replay * float64(min(fresh, len(q.Memory)))) {
		old = append(old, q.Memory[q.task.Random.IntN(len(q.Memory))])
	}
	return old
}

// remember adds games to the replay buffer. It keeps their moves and not their positions: those are
// far smaller, and replaying them gives every position's children, which Q-learning needs.
func (q *state) remember(episodes []learn.Episode) {
	q.Memory = append(q.Memory, episodes...)
	q.Memory = q.Memory[max(0, len(q.Memory)-q.Buffer):]
}
