package cluster

import (
	"context"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/internal/base/gobs"
	"github.com/spar/spar/models"
)

// lineage is a pattern network in training as the workers get it: once whole, and then what each round has changed.
// A worker reads only the blobs after the last that it has, so one that joins late reads them all.
type lineage struct {
	latest  *models.Model
	blobs   []blob
	release func() // of those in the store
}

// change is a blob of a lineage. It names the one before, so that its hash stands for the whole network.
type change struct {
	After string
	models.Changes
}

// A lineage begins again once its changes are this many, or have this many bytes for each weight. That bounds
// the store and a new worker's wait.
const (
	mostChanges = 64
	mostGrowth  = 8
)

// has reports whether an agent's model is the latest.
func (l *lineage) has(a *agents.Agent) bool { return a.Model != nil && a.Model == l.latest }

// isDue reports whether the lineage must begin again to reach a network.
func (l *lineage) isDue(network *models.Model) bool {
	size := 0
	for _, b := range l.blobs {
		size += len(b.Data)
	}
	return l.latest == nil || len(l.blobs) > mostChanges || size > mostGrowth*network.Size() || !network.HasShapeOf(l.latest)
}

// follow brings the lineage up to a network, and keeps it in a session's store.
func (l *lineage) follow(ctx context.Context, s *Session, network *models.Model) error {
	if network == l.latest {
		return nil
	}
	if l.isDue(network) {
		l.latest, l.blobs = nil, nil
	}
	next := change{Changes: network.ChangesSince(l.latest)}
	if l.latest != nil {
		next.After = l.blobs[len(l.blobs)-1].Hash
	}
	data, err := gobs.Encode(next)
	if err != nil {
		return err
	}
	l.latest, l.blobs = network, append(l.blobs, newBlob(data))
	if l.release != nil {
		defer l.release()
	}
	l.release, err = s.hold(ctx, l.blobs)
	return err
}

// network is the end of a lineage as a worker keeps it.
type network struct {
	model  *models.Model
	agents map[string]*agents.Agent // that play it, by game and content
}

// catchUp returns the network at the end of some blobs. It takes the place of the one that it was made from.
func (w *Worker) catchUp(ctx context.Context, session string, blobs []blob) (network, error) {
	if len(blobs) == 0 {
		return network{}, nil
	}
	earlier, last := blobs[:len(blobs)-1], blobs[len(blobs)-1]
	if known, ok := w.networks[last.Hash]; ok {
		return known, nil
	}
	before, err := w.catchUp(ctx, session, earlier)
	if err != nil {
		return network{}, err
	}
	data, err := w.read(ctx, session, last)
	if err != nil {
		return network{}, err
	}
	c, err := gobs.Decode[change](data)
	if err != nil {
		return network{}, errDamaged
	}
	if len(earlier) > 0 {
		delete(w.networks, earlier[len(earlier)-1].Hash)
	} else {
		w.cached += 2 * c.Size
	}
	model, err := c.Apply(before.model)
	if err != nil {
		return network{}, err
	}
	w.networks[last.Hash] = network{model: model, agents: map[string]*agents.Agent{}}
	return w.networks[last.Hash], nil
}
