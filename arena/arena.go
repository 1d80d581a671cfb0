// Package arena plays games in parallel, and says how sure their results are.
//
// A game is a pure function of its agents, its opening and a seed, so results do not depend on how
// many workers play them or in what order.
package arena

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/search"
)

// MaxGames is the longest match.
const MaxGames = 10_000_000

// Match is a series of games between two agents. Games 2n and 2n+1 share an opening, and A is
// First in the even ones.
type Match struct {
	A, B     *agents.Agent
	Openings Openings
	Seed     uint64
	Games    int
	Record   bool // keep the Transcript of each game
	// Forfeits makes an outside engine that fails lose the game. Otherwise that is an error, since it would falsify the result.
	Forfeits bool
	From     int // the number of its first game, if it is a part of a longer match
	// Lesson, if set, says that A learns from these games move by move. A's weights change after each few,
	// so they are not worth keeping in a journal.
	Lesson *Lesson
}

// Venue is where matches are played.
type Venue interface {
	// Play returns the outcomes of each match.
	Play(ctx context.Context, matches ...Match) ([]Outcomes, error)
}

// Arena is the [Venue] that plays on this machine.
type Arena struct {
	workers int
	cursors sync.Pool
}

// New returns an arena that plays some games at once; 0 means one on each core.
func New(game *games.Game, workers int) *Arena {
	if workers < 1 {
		workers = runtime.GOMAXPROCS(0)
	}
	a := &Arena{workers: workers}
	a.cursors.New = func() any { return game.NewCursor() }
	return a
}

// Play plays all games of all the matches.
func (a *Arena) Play(ctx context.Context, matches ...Match) ([]Outcomes, error) {
	outcomes, starts, total := make([]Outcomes, len(matches)), make([]int, len(matches)), 0
	for i, m := range matches {
		if m.Games < 1 || m.Games > MaxGames || m.From < 0 {
			return nil, fmt.Errorf("a match has from 1 to %d games, not %d", MaxGames, m.Games)
		}
		outcomes[i], starts[i] = make(Outcomes, m.Games), total
		total += m.Games
	}
	return outcomes, a.Each(ctx, total, func(ctx context.Context, c games.Cursor, job int) (err error) {
		i, found := slices.BinarySearch(starts, job)
		if !found {
			i--
		}
		outcomes[i][job-starts[i]], err = matches[i].Play(ctx, c, matches[i].From+job-starts[i])
		return err
	})
}

// Each runs the jobs numbered from 0 to n-1 on the arena's workers, lending each a cursor. It stops
// at the first error.
func (a *Arena) Each(ctx context.Context, n int, run func(ctx context.Context, c games.Cursor, job int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(a.workers, n) {
		group.Go(func() error {
			c, _ := a.cursors.Get().(games.Cursor)
			defer a.cursors.Put(c)
			for {
				// Neighbouring jobs share models, so a worker takes several; fewer towards the end.
				size := min(max((n-int(taken.Load()))/(8*a.workers), 1), 32)
				end := int(taken.Add(int64(size)))
				for job := end - size; job < min(end, n); job++ {
					if err := ctx.Err(); err != nil {
						return err
					}
					if err := run(ctx, c, job); err != nil {
						return err
					}
				}
				if end >= n {
					return nil
				}
			}
		})
	}
	return group.Wait()
}

// Play plays game number n of the match, and leaves it on the cursor.
func (m Match) Play(ctx context.Context, c games.Cursor, n int) (outcome Outcome, err error) {
	if m.Lesson != nil && m.Lesson.IsValued {
		return m.playValued(ctx, c, n)
	}
	if outcome.Opening, err = m.Openings.setUp(c, m.Seed, n/2); err != nil {
		return outcome, err
	}
	outcome.Side = games.Side(n % 2)
	var players [2]search.Player
	var names [2]string
	for i, agent := range []*agents.Agent{m.A, m.B} {
		side := outcome.Side ^ games.Side(i)
		players[side], names[side] = agent.NewPlayer(random.Derive(m.Seed, random.Players, uint64(2*n+i))), agent.Name
	}
	defer func() { err = errors.Join(err, agents.Close(players[0]), agents.Close(players[1])) }()

	outcome.Digest = games.Digest(c)
	openingPlies := len(c.History())
	err = PlayOut(ctx, c, players, nil)
	_, isFault := errors.AsType[engines.Fault](err)
	result := c.Result()
	switch {
	case errors.Is(err, search.ErrResign):
		result = games.Result{Winner: c.Turn().Other()}
	case isFault && m.Forfeits:
		outcome.Forfeit, result = new(err.Error()), games.Result{Winner: c.Turn().Other()}
	case errors.Is(err, errIllegal):
		return outcome, fmt.Errorf("%s chose an illegal move at ply %d of game %d", names[c.Turn()], len(c.History())+1, n+1)
	case err != nil:
		return outcome, fmt.Errorf("%s, in game %d: %w", names[c.Turn()], n+1, err)
	}
	for _, move := range c.History()[openingPlies:] {
		outcome.Digest = random.Mix(outcome.Digest, uint64(move))
	}
	if m.Record {
		outcome.Transcript = new(c.Transcript())
	}
	sign, margin := result.For(outcome.Side)
	outcome.Sign, outcome.Margin, outcome.Plies = int8(sign), int32(margin), int16(len(c.History()))
	return outcome, nil
}
