package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/journal"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
)

// venue is an [arena.Venue] for one goroutine.
type venue struct {
	*Session
	game  *games.Game
	rules uint64
	local arena.Venue

	perGame time.Duration
	proven  map[string]bool      // the workers that have been checked
	heard   map[string]time.Time // the workers that have lately given a result, and when

	// What the present call and the one before have packed.
	agents   [2]map[*agents.Agent]blob
	openings map[arena.Openings]blob
	learner  lineage
	teaches  bool // it has played a lesson
}

// Venue returns the place where the cluster plays a game. It is also a [runs.Cluster].
// Some workers of this machine play the lessons of an agent that has no model to send.
func (s *Session) Venue(game *games.Game, workers int) arena.Venue {
	return &venue{
		Session: s, game: game, rules: rules(game), local: arena.New(game, workers),
		proven: map[string]bool{}, heard: map[string]time.Time{}, openings: map[arena.Openings]blob{},
	}
}

// size returns how many of the games that are left make the next job. Jobs shrink towards the end, so that
// the workers finish together, but stay long beside a message, and short enough to lose.
func (v *venue) size(left int) int {
	const shortest, longest, mostJobs = 8 * time.Millisecond, 2 * time.Second, 4096
	size := left / max(v.Machines()*3/2, 3)
	if v.perGame > 0 {
		size = min(max(size, int(shortest/v.perGame)), int(longest/v.perGame))
	}
	return min(max(size, left/mostJobs, 1), left)
}

func (v *venue) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	if len(matches) == 0 {
		return nil, nil
	}
	if matches[0].Lesson != nil && matches[0].A.Model == nil {
		return v.local.Play(ctx, matches...)
	}
	v.teaches = v.teaches || matches[0].Lesson != nil
	if v.isInTraining(matches[0]) {
		if err := v.learner.follow(ctx, v.Session, matches[0].A.Model); err != nil {
			return nil, err
		}
	}
	total := 0
	for _, m := range matches {
		total += m.Games
	}
	v.agents = [2]map[*agents.Agent]blob{{}, v.agents[0]}
	var parts [][]arena.Match
	for done := 0; done < total; {
		size := v.size(total - done)
		parts = append(parts, journal.Slice(matches, done, done+size))
		done += size
	}
	results, err := v.doAll(ctx, len(parts), func(i int) (job, error) { return v.job(parts[i]) })
	if err != nil {
		return nil, err
	}

	var all arena.Outcomes
	var took time.Duration
	for i, r := range results {
		if err := v.check(ctx, parts[i], &r); err != nil {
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

// isInTraining reports whether a match's A is a pattern network that learns, or is measured before or between its lessons.
func (v *venue) isInTraining(m arena.Match) bool {
	if m.A.Model == nil || !m.A.Model.IsPatternNetwork() {
		return false
	}
	return m.Lesson != nil || v.learner.latest == nil || v.teaches && m.A.Model.HasShapeOf(v.learner.latest)
}

// doAll sends each of some jobs as soon as it is made, and returns their results.
func (v *venue) doAll(ctx context.Context, count int, newJob func(i int) (job, error)) ([]result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	group, waiting := errgroup.WithContext(ctx)
	results := make([]result, count)
	for i := range results {
		j, err := newJob(i)
		if err != nil {
			return nil, err
		}
		j.Game, j.Rules, j.MaxPlies = v.game.Name(), v.rules, v.game.MaxPlies()
		await, err := v.submit(ctx, j)
		if err != nil {
			return nil, err
		}
		group.Go(func() (err error) {
			results[i], err = await(waiting)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	const gone = time.Minute // without a result, by when a worker has probably left
	maps.DeleteFunc(v.heard, func(_ string, last time.Time) bool { return time.Since(last) > gone })
	for _, r := range results {
		v.heard[r.worker] = time.Now()
	}
	return results, nil
}

// Machines counts the workers that have lately given a result.
func (v *venue) Machines() int { return len(v.heard) }

// DoParts makes a job of each part of a step.
func (v *venue) DoParts(ctx context.Context, run runs.Bundle, checkpoint []byte, parts [][]byte) (outputs [][]byte, _ error) {
	bundle, err := json.Marshal(run) // unlike a gob of a map, it is the same each time, so workers prepare it once
	if err != nil {
		return nil, err
	}
	blobs := []blob{newBlob(bundle), newBlob(checkpoint)}
	results, err := v.doAll(ctx, len(parts), func(i int) (job, error) { return job{Blobs: slices.Clone(blobs), Part: parts[i]}, nil })
	if err != nil {
		return nil, err
	}
	for _, r := range results {
		outputs = append(outputs, r.Output)
	}
	return outputs, nil
}

func (v *venue) job(matches []arena.Match) (j job, _ error) {
	places := map[string]int{}
	if slices.ContainsFunc(matches, func(m arena.Match) bool { return v.learner.has(m.A) || v.learner.has(m.B) }) {
		j.Blobs, j.Lineage = slices.Clone(v.learner.blobs), len(v.learner.blobs)
	}
	var failure error
	place := func(known blob, pack func() ([]byte, error)) (blob, int) {
		if known.Hash == "" {
			data, err := pack()
			known.Hash, known.Data = hash(data), data
			failure = cmp.Or(failure, err)
		}
		if _, placed := places[known.Hash]; !placed {
			places[known.Hash], j.Blobs = len(j.Blobs), append(j.Blobs, known)
		}
		return known, places[known.Hash]
	}
	agent := func(a *agents.Agent) (at int) {
		known, pack := v.agents[0][a], a.Pack
		if known.Hash == "" {
			known = v.agents[1][a]
		}
		if known.IsOfLineage != v.learner.has(a) {
			known = blob{IsOfLineage: v.learner.has(a)}
		}
		if known.IsOfLineage {
			pack = a.PackWithoutModel
		}
		v.agents[0][a], at = place(known, pack)
		return at
	}
	for _, m := range matches {
		sent := match{A: agent(m.A), B: agent(m.B), Seed: m.Seed, Games: m.Games, From: m.From, Record: m.Record}
		sent.Lesson, sent.IsSelfPlay = m.Lesson, m.A == m.B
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
			if !isValuedAsAsked(m, game) || game.Sign < -1 || game.Sign > 1 || int(game.Side) != (m.From+n)%2 || game.Plies < 0 || int(game.Plies) > v.game.MaxPlies() ||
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

func isValuedAsAsked(m arena.Match, game arena.Outcome) bool {
	isAsked := m.Lesson != nil && m.Lesson.IsValued
	if !isAsked || game.Valuations == nil {
		return !isAsked && game.Valuations == nil
	}
	isNaN := func(v arena.Valuation) bool { return math.IsNaN(float64(v.Value)) }
	return len(*game.Valuations) <= int(game.Plies)+1 && !slices.ContainsFunc(*game.Valuations, isNaN)
}
