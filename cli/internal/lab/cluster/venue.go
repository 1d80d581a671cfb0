package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/journal"
	"github.com/spar/spar/games"
)

// venue is an [arena.Venue] for one goroutine.
type venue struct {
	*Session
	game  *games.Game
	rules uint64
	local arena.Venue

	perGame time.Duration
	proven  map[string]bool // the workers that have been heard from, and checked

	// What the present call and the one before have packed.
	agents   [2]map[*agents.Agent]blob
	openings map[arena.Openings]blob
}

// Venue returns the place where the cluster plays a game. Some workers of this machine play the lessons,
// whose weights would take longer to send than their games take to play.
func (s *Session) Venue(game *games.Game, workers int) arena.Venue {
	return &venue{
		Session: s, game: game, rules: rules(game), local: arena.New(game, workers),
		proven: map[string]bool{}, openings: map[arena.Openings]blob{},
	}
}

// size returns how many of the games that are left make the next job. Jobs shrink towards the end, so that
// the workers finish together, but stay long beside a message, and short enough to lose.
func (v *venue) size(left int) int {
	const shortest, longest, mostJobs = 8 * time.Millisecond, 2 * time.Second, 4096
	size := left / max(len(v.proven)*3/2, 3)
	if v.perGame > 0 {
		size = min(max(size, int(shortest/v.perGame)), int(longest/v.perGame))
	}
	return min(max(size, left/mostJobs, 1), left)
}

func (v *venue) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	if len(matches) > 0 && matches[0].Lesson != nil {
		return v.local.Play(ctx, matches...)
	}
	total := 0
	for _, m := range matches {
		total += m.Games
	}
	v.agents = [2]map[*agents.Agent]blob{{}, v.agents[0]}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	group, waiting := errgroup.WithContext(ctx)
	var parts [][]arena.Match
	var results []*result
	for done := 0; done < total; {
		size, r := v.size(total-done), new(result)
		part := journal.Slice(matches, done, done+size)
		j, err := v.job(part)
		if err != nil {
			return nil, err
		}
		await, err := v.submit(ctx, j)
		if err != nil {
			return nil, err
		}
		group.Go(func() (err error) {
			*r, err = await(waiting)
			return err
		})
		parts, results, done = append(parts, part), append(results, r), done+size
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	var all arena.Outcomes
	var took time.Duration
	for i, r := range results {
		if err := v.check(ctx, parts[i], r); err != nil {
			return nil, fmt.Errorf("worker %s gave a wrong result: %w", r.worker, err)
		}
		all, took = append(all, slices.Concat(r.Outcomes...)...), took+r.Took
	}
	v.perGame = took / time.Duration(max(total, 1))
	outcomes := make([]arena.Outcomes, len(matches))
	for i, m := range matches {
		outcomes[i], all = all[:m.Games:m.Games], all[m.Games:]
	}
	return outcomes, nil
}

func (v *venue) job(matches []arena.Match) (job, error) {
	j, places := job{Game: v.game.Name(), Rules: v.rules, MaxPlies: v.game.MaxPlies()}, map[string]int{}
	var failure error
	place := func(known blob, pack func() ([]byte, error)) (blob, int) {
		if known.Hash == "" {
			data, err := pack()
			known = blob{Hash: hash(data), Data: data}
			failure = cmp.Or(failure, err)
		}
		if _, placed := places[known.Hash]; !placed {
			places[known.Hash], j.Blobs = len(j.Blobs), append(j.Blobs, known)
		}
		return known, places[known.Hash]
	}
	agent := func(a *agents.Agent) (at int) {
		known := v.agents[0][a]
		if known.Hash == "" {
			known = v.agents[1][a]
		}
		v.agents[0][a], at = place(known, a.Pack)
		return at
	}
	for _, m := range matches {
		sent := match{A: agent(m.A), B: agent(m.B), Seed: m.Seed, Games: m.Games, From: m.From, Record: m.Record}
		v.openings[m.Openings], sent.Openings = place(v.openings[m.Openings], m.Openings.MarshalBinary)
		j.Matches = append(j.Matches, sent)
	}
	return j, failure
}

// check holds a result against its matches. Of each worker's first, it also plays a game again.
func (v *venue) check(ctx context.Context, matches []arena.Match, r *result) error {
	if !slices.EqualFunc(r.Outcomes, matches, func(games arena.Outcomes, m arena.Match) bool { return len(games) == m.Games }) {
		return errors.New("it has other games than the job")
	}
	c := v.game.NewCursor()
	for i, m := range matches {
		for n, game := range r.Outcomes[i] {
			if game.Sign < -1 || game.Sign > 1 || int(game.Side) != (m.From+n)%2 || game.Plies < 0 || int(game.Plies) > v.game.MaxPlies() ||
				m.Record != (game.Transcript != nil) || m.Record && (c.Replay(*game.Transcript) != nil || c.Result() != game.Result()) {
				return fmt.Errorf("game %d is impossible", m.From+n+1)
			}
		}
	}
	if m := matches[0]; !v.proven[r.worker] && m.A.Time == 0 && m.B.Time == 0 {
		own, err := m.Play(ctx, c, m.From)
		if err != nil {
			return err
		}
		if !reflect.DeepEqual(own, r.Outcomes[0][0]) {
			return fmt.Errorf("game %d goes otherwise here: it must run the same build of this program", m.From+1)
		}
	}
	v.proven[r.worker] = true
	return nil
}
