package learn

import (
	"context"
	"sync"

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
	matches, err := t.lessonMatches(learner, count, lesson)
	if err != nil {
		return nil, err
	}
	played := t.early
	t.early = nil
	if len(played) != len(matches) {
		if played, err = t.venue.Play(ctx, matches...); err != nil {
			return nil, err
		}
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

// PlayEarly begins the games that the next step will ask of [Task.EpisodesOf], which must be given the same. The
// learner may fit meanwhile, and then calls wait. It only saves time: games that fail here are played in their own step.
func (t *Task) PlayEarly(ctx context.Context, learner *agents.Agent, count int, lesson arena.Lesson) (wait func()) {
	_, hasFarm := t.venue.(Farm)
	hasOneCore := t.Env.Workers == 1 && !hasFarm
	if hasOneCore || t.SteadySteps() < 2 {
		return func() {}
	}
	next := *t
	next.Advance()
	lesson.IsEarly = true
	var playing sync.WaitGroup
	playing.Go(func() {
		matches, err := next.lessonMatches(learner, count, lesson)
		if err != nil {
			return
		}
		if played, err := next.venue.Play(ctx, matches...); err == nil {
			t.early = played
		}
	})
	return playing.Wait
}

func (t *Task) lessonMatches(learner *agents.Agent, count int, lesson arena.Lesson) ([]arena.Match, error) {
	if learner == nil {
		return nil, faultf("the learner asks for the episodes of a nil agent")
	}
	pairings, err := t.scheduleStep(1, count)
	if err != nil {
		return nil, err
	}
	matches, err := t.matches([]*agents.Agent{learner}, learner, pairings)
	for i := range matches {
		matches[i].Record, matches[i].Lesson = true, &lesson
	}
	if lesson.IsValued {
		matches = singleGames(matches)
	}
	return matches, err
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
