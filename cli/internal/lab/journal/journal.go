// Package journal plays matches in parts of about a second, so that progress can be shown and saved
// however long a match is.
package journal

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/spar/spar/arena"
)

// Venue remembers the games that it has played. A generation may take an hour, and a run that goes
// on from before it asks for the same games in the same order, so it is handed them at once.
type Venue struct {
	Inner   arena.Venue
	Workers int             // of Inner; 0 is one on each core
	Games   *arena.Outcomes // those played so far, in order
	// Keys says what each of the Games was, and what those in hand are. A game that is not the one asked
	// for is forgotten, with all after it. Keys is nil for a journal that is never saved.
	Keys *[]Key
	// Rest is called between parts, and told whether play is about to stop.
	Rest func(stopping bool) error

	asked int // how many of the games this process has handed out
	part  int // games in a call to Inner
}

// Clear forgets the games.
func (j *Venue) Clear() {
	*j.Games, j.asked = nil, 0
	if j.Keys != nil {
		*j.Keys = nil
	}
}

// Asked returns how many of the games it has handed out.
func (j *Venue) Asked() int { return j.asked }

// Play plays those games of the matches that it does not remember. It remembers no lessons.
func (j *Venue) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	if len(matches) > 0 && matches[0].Lesson != nil {
		played, err := j.Inner.Play(ctx, matches...)
		if err != nil && !matches[0].Lesson.IsEarly {
			return nil, errors.Join(err, j.Rest(true))
		}
		return played, err
	}
	total := 0
	for _, m := range matches {
		total += m.Games
	}
	if err := j.expect(matches); err != nil {
		return nil, err
	}
	for len(*j.Games) < j.asked+total {
		done, began := len(*j.Games)-j.asked, time.Now()
		j.part = max(j.part, 2*cmp.Or(j.Workers, runtime.GOMAXPROCS(0)))
		played, err := j.Inner.Play(ctx, Slice(matches, done, done+j.part)...)
		if err != nil {
			return nil, errors.Join(err, j.Rest(true))
		}
		*j.Games = append(*j.Games, slices.Concat(played...)...)
		if took := time.Since(began); took > time.Second {
			j.part /= 2
		} else if took < time.Second/3 && done+j.part <= total {
			j.part *= 2
		}
		if err := j.Rest(false); err != nil {
			return nil, err
		}
	}
	outcomes := make([]arena.Outcomes, len(matches))
	for i, m := range matches {
		outcomes[i] = slices.Clone((*j.Games)[j.asked : j.asked+m.Games])
		j.asked += m.Games
	}
	return outcomes, nil
}

// expect notes the keys of the games that come next, and forgets the games that have others.
func (j *Venue) expect(matches []arena.Match) error {
	if j.Keys == nil {
		return nil
	}
	keys, err := keysOf(matches)
	if err != nil {
		return err
	}
	for i, key := range keys {
		if place := j.asked + i; place == len(*j.Keys) || (*j.Keys)[place] != key {
			*j.Games = (*j.Games)[:min(place, len(*j.Games))]
			*j.Keys = append((*j.Keys)[:place], keys[i:]...)
			break
		}
	}
	return nil
}

// Slice returns the games from first up to end of matches that are laid end to end.
func Slice(matches []arena.Match, first, end int) (parts []arena.Match) {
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
