package learn

import (
	"context"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
)

// Episode is a game to learn from. If its last position has moves, the side to move there resigned.
type Episode struct {
	games.Transcript
	Opponent   games.Side        // Nobody in self-play
	Valuations []arena.Valuation // if its lesson is valued
}

// Episodes has an agent play some games against the run's opponents, and returns their moves.
func (t *Task) Episodes(ctx context.Context, learner *agents.Agent, count int) ([]Episode, error) {
	return t.EpisodesOf(ctx, learner, count, arena.Lesson{})
}

// EpisodesOf is Episodes for any kind of lesson.
func (t *Task) EpisodesOf(ctx context.Context, learner *agents.Agent, count int, lesson arena.Lesson) ([]Episode, error) {
	if learner == nil {
		return nil, faultf("the learner asks for the episodes of a nil agent")
	}
	pairings, err := t.scheduleStep(1, count)
	if err != nil {
		return nil, err
	}
	matches, err := t.matches([]*agents.Agent{learner}, learner, pairings)
	if err != nil {
		return nil, err
	}
	for i := range matches {
		matches[i].Record, matches[i].Lesson = true, &lesson
	}
	if lesson.IsValued {
		matches = singleGames(matches)
	}
	played, err := t.venue.Play(ctx, matches...)
	if err != nil {
		return nil, err
	}
	t.count(played...)
	episodes := make([]Episode, 0, count)
	for i, outcomes := range played {
		for _, game := range outcomes {
			episode := Episode{Transcript: *game.Transcript, Opponent: game.Side.Other()}
			if matches[i].B == learner {
				episode.Opponent = games.Nobody
			}
			if lesson.IsValued {
				episode.Valuations = *game.Valuations
			}
			episodes = append(episodes, episode)
		}
	}
	return episodes, nil
}

// singleGames cuts matches into matches of one game.
func singleGames(matches []arena.Match) (singles []arena.Match) {
	for _, m := range matches {
		stride := 1
		if m.A == m.B { // with the colours swapped it would be the same game, so each gets its own opening
			stride = 3
		}
		for range m.Games {
			single := m
			single.Games = 1
			singles = append(singles, single)
			m.From += stride
		}
	}
	return singles
}
