package runs

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spar/spar/arena"
)

// journal is a venue that remembers the games played since the learner's last state. A generation
// may take an hour, and a run that goes on from that state asks for the same games in the same
// order, so it is handed them instead of playing them again.
type journal struct {
	venue arena.Venue
	games *arena.Outcomes
	asked int // how many of them this process has handed out
	part  int // games in a call to the venue, tuned to take about a second
	least int // enough for every worker
	// rest is called between parts, and told whether the run is about to stop.
	rest func(stopping bool) error
}

func (j *journal) clear() { *j.games, j.asked = nil, 0 }

func (j *journal) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	total := 0
	for _, m := range matches {
		total += m.Games
	}
	for len(*j.games) < j.asked+total {
		done, began := len(*j.games)-j.asked, time.Now()
		j.part = max(j.part, j.least)
		played, err := j.venue.Play(ctx, slice(matches, done, done+j.part)...)
		if err != nil {
			return nil, errors.Join(err, j.rest(true))
		}
		*j.games = append(*j.games, slices.Concat(played...)...)
		if took := time.Since(began); took > time.Second {
			j.part /= 2
		} else if took < time.Second/3 && done+j.part <= total {
			j.part *= 2
		}
		if err := j.rest(false); err != nil {
			return nil, err
		}
	}
	outcomes := make([]arena.Outcomes, len(matches))
	for i, m := range matches {
		outcomes[i] = slices.Clone((*j.games)[j.asked : j.asked+m.Games])
		j.asked += m.Games
	}
	return outcomes, nil
}

// slice returns the games from first up to end of matches that are laid end to end.
func slice(matches []arena.Match, first, end int) (parts []arena.Match) {
	for _, m := range matches {
		from, to := max(first, 0), min(end, m.Games)
		first, end = first-m.Games, end-m.Games
		if from < to {
			m.From, m.Games = m.From+from, to-from
			parts = append(parts, m)
		}
	}
	return parts
}
