package runs

import (
	"context"
	"errors"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/journal"
)

// Cluster is an [arena.Venue] whose machines can also prepare a bundle's run, and do parts of its steps.
type Cluster interface {
	Machines() int
	DoParts(ctx context.Context, run Bundle, checkpoint []byte, parts [][]byte) (results [][]byte, err error)
}

// farm is a cluster as a [learn.Farm] for one run.
type farm struct {
	*journal.Venue
	Cluster
	run Bundle
}

func (f farm) DoParts(ctx context.Context, checkpoint []byte, parts [][]byte) ([][]byte, error) {
	results, err := f.Cluster.DoParts(ctx, f.run, checkpoint, parts)
	if err != nil {
		return nil, errors.Join(err, f.Rest(true))
	}
	return results, nil
}

// venue returns where the learner plays. The champions of earlier stages do not travel in a bundle, so a run that
// names any sends only games.
func (r *runner) venue() (arena.Venue, error) {
	cluster, is := r.env.Venue.(Cluster)
	if !is || len(r.Config.Stages()) > 0 {
		return &r.journal, nil
	}
	run, err := pack(r.path("."), func(name string) bool { return travels.MatchString(name) && name != checkpointFile })
	return farm{Venue: &r.journal, Cluster: cluster, run: run}, err
}
