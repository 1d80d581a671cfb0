package cluster

import (
	"bytes"
	"context"
	"encoding/gob"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
)

// lineage is a pattern network in training as the workers get it: once whole, and then what each round has changed.
// A worker reads only the blobs after the last that it has, so one that joins late reads them all.
type lineage struct {
	latest  *agents.Agent
	blobs   []blob
	changed int    // the bytes of all but the first
	release func() // of those in the store
}

// change is a blob of a lineage. It names the one before, so that its hash stands for the whole network.
type change struct {
	After string
	models.Changes
}

// A lineage begins again once its changes are this many, or this many times as large as the whole. That bounds
// the store and a new worker's wait.
const (
	mostChanges = 64
	mostGrowth  = 4
)

// follow brings the lineage up to a learner's agent, and keeps it in a session's store.
func (l *lineage) follow(ctx context.Context, s *Session, learner *agents.Agent) error {
	if l.leadsTo(learner) {
		var data bytes.Buffer
		next := change{After: l.blobs[len(l.blobs)-1].Hash, Changes: learner.Model.ChangesSince(l.latest.Model)}
		if err := gob.NewEncoder(&data).Encode(next); err != nil {
			return err
		}
		b := newBlob(data.Bytes())
		b.IsChange = true
		l.blobs = append(l.blobs, b)
		l.changed += data.Len()
	} else {
		data, err := learner.Pack()
		if err != nil {
			return err
		}
		l.blobs, l.changed = []blob{newBlob(data)}, 0
	}
	l.latest = learner
	if l.release != nil {
		defer l.release()
	}
	var err error
	l.release, err = s.hold(ctx, slices.DeleteFunc(slices.Clone(l.blobs), func(b blob) bool { return !b.isLarge() }))
	return err
}

func (l *lineage) leadsTo(learner *agents.Agent) bool {
	if l.latest == nil || len(l.blobs) > mostChanges || l.changed > mostGrowth*len(l.blobs[0].Data) {
		return false
	}
	return learner.Options == l.latest.Options && learner.Model.HasShapeOf(l.latest.Model)
}

// applyChange returns an agent as it is after a change.
func applyChange(game *games.Game, earlier *agents.Agent, data []byte) (*agents.Agent, error) {
	var c change
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&c); err != nil || earlier.Model == nil {
		return nil, errDamaged
	}
	model, err := earlier.Model.With(c.Changes)
	if err != nil {
		return nil, err
	}
	later, err := agents.FromModel(game, earlier.Name, model)
	if err == nil {
		later.Options = earlier.Options
	}
	return later, err
}
