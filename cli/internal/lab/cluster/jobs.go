package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// This file has what a worker does for each kind of job.

func (w *Worker) do(ctx context.Context, session string, m jetstream.Msg) (r result, err error) {
	if theirs := m.Headers().Get(versionHeader); theirs != version() {
		return r, fmt.Errorf("it runs Spar %s, and the job is from %.80s: run the same build everywhere", version(), theirs)
	}
	if about, err := m.Metadata(); err == nil && about.NumDelivered > mostDeliveries {
		return r, fmt.Errorf("%d workers took this job and never answered: look at how they ended", mostDeliveries)
	}
	j, err := open[job](ctx, w.server, session, m)
	if err != nil {
		return r, fmt.Errorf("the job cannot be read: %w", err)
	}
	if j.Task != "" {
		r.Output, err = w.DoTask(ctx, w.Cores, j.Task, j.Input)
		return r, err
	}
	game := games.Find(w.Games, j.Game)
	if game == nil || game.Err() != nil {
		return r, fmt.Errorf("it has no game %.40q: start the workers with the program that has", j.Game)
	}
	if w.rules[game] == 0 {
		w.rules[game] = rules(game)
	}
	if w.rules[game] != j.Rules {
		return r, fmt.Errorf("its %s has other rules or features: run the same build everywhere", j.Game)
	}
	env := learn.Env{Game: game, Workers: w.Cores, Agents: w.Agents, Objectives: w.Objectives, PopulationObjectives: w.PopulationObjectives}
	switch {
	case j.Part != nil:
		return w.doPart(ctx, session, env, j)
	case j.Run == nil:
		return w.play(ctx, session, game.WithMaxPlies(j.MaxPlies), j)
	}
	r.Checkpoint, err = j.Run.Finish(ctx, env, w.Learners)
	if errors.Is(err, models.ErrDiverged) {
		r.Diverged, err = err.Error(), nil
	}
	return r, err
}

func (w *Worker) doPart(ctx context.Context, session string, env learn.Env, j job) (r result, _ error) {
	if len(j.Blobs) != 2 {
		return r, errDamaged
	}
	if w.run == nil || w.runHash != j.Blobs[0].Hash {
		data, err := w.read(ctx, session, j.Blobs[0])
		if err != nil {
			return r, err
		}
		var bundle runs.Bundle
		if err := json.Unmarshal(data, &bundle); err != nil {
			return r, errDamaged
		}
		if w.run, err = bundle.Prepare(ctx, env, w.Learners); err != nil {
			return r, err
		}
		w.runHash = j.Blobs[0].Hash
	}
	checkpoint, err := w.read(ctx, session, j.Blobs[1])
	if err != nil {
		return r, err
	}
	began := time.Now()
	r.Output, err = w.run.DoPart(ctx, checkpoint, j.Part)
	r.Took = time.Since(began)
	return r, err
}

func (w *Worker) play(ctx context.Context, session string, game *games.Game, j job) (r result, err error) {
	if w.agents == nil || w.cached > mostCached {
		w.agents, w.openings, w.cached = map[string]*agents.Agent{}, map[string]arena.Openings{}, 0
		w.networks = map[string]network{}
	}
	if j.Lineage < 0 || j.Lineage > len(j.Blobs) {
		return r, errDamaged
	}
	learner, err := w.catchUp(ctx, session, j.Blobs[:j.Lineage])
	if err != nil {
		return r, err
	}
	matches, total := make([]arena.Match, len(j.Matches)), 0
	for i, m := range j.Matches {
		a, errA := w.agent(ctx, session, game, j.Blobs, m.A, learner)
		b, errB := w.agent(ctx, session, game, j.Blobs, m.B, learner)
		openings, err := w.openingsAt(ctx, session, game, j.Blobs, m.Openings)
		if err := cmp.Or(errA, errB, err); err != nil {
			return r, err
		}
		if a == b && !m.IsSelfPlay {
			b = new(*a)
		}
		total += m.Games
		if total > arena.MaxGames {
			return r, fmt.Errorf("the job is past the limit of %d games", arena.MaxGames)
		}
		matches[i] = arena.Match{A: a, B: b, Openings: openings, Seed: m.Seed, Games: m.Games, From: m.From, Record: m.Record, Lesson: m.Lesson}
	}
	key, began := fmt.Sprint(j.Game, " ", game.MaxPlies()), time.Now()
	if w.arenas[key] == nil {
		w.arenas[key] = arena.New(game, w.Cores)
	}
	r.Outcomes, err = w.arenas[key].Play(ctx, matches...)
	r.Took = time.Since(began)
	return r, err
}

var errDamaged = errors.New("the job is damaged")

// agent returns the one at a place among a job's blobs, from the cache if it is there.
func (w *Worker) agent(ctx context.Context, session string, game *games.Game, blobs []blob, place int, learner network) (*agents.Agent, error) {
	if place < 0 || place >= len(blobs) || !blobs[place].IsOfLineage || learner.model == nil {
		learner = network{agents: w.agents}
	}
	return fetch(ctx, w, session, game, blobs, place, learner.agents, func(data []byte) (*agents.Agent, error) {
		return w.Agents.UnpackWithModel(game, data, learner.model)
	})
}

func (w *Worker) openingsAt(ctx context.Context, session string, game *games.Game, blobs []blob, place int) (arena.Openings, error) {
	return fetch(ctx, w, session, game, blobs, place, w.openings, func(data []byte) (o arena.Openings, err error) {
		err = o.UnmarshalBinary(data)
		return o, err
	})
}

func fetch[T *agents.Agent | arena.Openings](ctx context.Context, w *Worker, session string, game *games.Game, blobs []blob, place int,
	cache map[string]T, unpack func([]byte) (T, error),
) (value T, err error) {
	if place < 0 || place >= len(blobs) {
		return value, errDamaged
	}
	key := game.Name() + blobs[place].Hash
	if known, ok := cache[key]; ok {
		return known, nil
	}
	data, err := w.read(ctx, session, blobs[place])
	if err != nil {
		return value, err
	}
	if value, err = unpack(data); err == nil {
		cache[key] = value
		w.cached += len(data)
	}
	return value, err
}

// read returns a blob's data, from the store if it is there.
func (w *Worker) read(ctx context.Context, session string, b blob) (_ []byte, err error) {
	if b.Data == nil {
		if b.Data, err = w.get(ctx, session, b.Hash); err != nil {
			return nil, err
		}
	}
	if hash(b.Data) != b.Hash {
		return nil, errDamaged
	}
	return b.Data, nil
}
