//go:build !js

package cli

import (
	"cmp"
	"context"
	"errors"
	"syscall"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/tournament"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
)

// playFlags say how games between agents are played.
func playFlags() []urfave.Flag {
	return append(clusterFlags(),
		depthFlag(),
		numberFlag("second-best", 0.0, 0, 1, "play the second-best move with chance `P`"),
		numberFlag("epsilon", 0.0, 0, 1, "play a random move with chance `P`"),
		textFlag("openings", names.Unseen,
			"begin games at openings unseen in training, at start, after random:N plies or from a `FILE`; the last two take ,unseen"),
		numberFlag("max-plies", 0, 1, games.PlyLimit, "draw a game after `N` plies, instead of the game's own limit"),
		textFlag("record", "", "write the games to a new `FILE`, in the format of its extension or the game's usual one"),
		forceFlag("record"), seedFlag(), workersFlag(), jsonFlag(),
	)
}

// contest is what the arguments GAME AGENT... and the playFlags name.
type contest struct {
	game     *games.Game
	agents   []*agents.Agent
	openings arena.Openings
	seed     uint64
	venue    arena.Venue
	workers  int
}

func (p *program) contest(c *urfave.Context, game *games.Game) (*contest, error) {
	game = game.WithMaxPlies(get[int](c, "max-plies"))
	t := &contest{game: game, seed: uint64(get[int](c, "seed")), workers: get[int](c, "workers")}
	t.venue = arena.New(game, t.workers)
	var failures []error
	for _, spec := range c.Args().Tail() {
		agent, err := p.agent(c, game, spec)
		t.agents, failures = append(t.agents, agent), append(failures, err)
	}
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	if err := p.checkAgentFlags(c, t.agents...); err != nil {
		return nil, err
	}
	openings, err := arena.LoadOpenings(c.Context, game, c.String("openings"))
	if err != nil {
		return nil, refused(err)
	}
	t.openings = openings
	if path, _ := names.SplitOpenings(c.String("openings")); names.IsOpeningsFile(path) {
		p.warnOfRejections(c.Context, game, path)
	}
	p.warnOfFinished(t.openings)
	return t, nil
}

// warnOfFinished names the lines of a file of openings that end the game.
func (p *program) warnOfFinished(openings arena.Openings) {
	if warning := openings.Warning(); warning != "" {
		p.warn(warning)
	}
}

// play lends work a venue that shows how many of some games have been played, and records them. If the
// command is interrupted, work has the whole rounds so far, they are recorded, and the result is partial.
func (p *program) play(c *urfave.Context, t *contest, total int, work func(arena.Venue) error) (partial bool, err error) {
	replacing := files.Has(c.String("record"))
	out, err := createRecords(c, "record", t.game, p.contestInputs(c))
	if err != nil {
		return false, err
	}
	venue := &tournament.Rounds{Inner: t.venue, Workers: t.workers}
	if out != nil {
		defer out.Discard()
		venue.Record = out.Write
	}

	var local error
	for i := 0; c.IsSet("cluster") && local == nil && i < len(t.agents); i++ {
		_, local = t.agents[i].Pack()
	}
	if err := p.join(c, local); err != nil {
		return false, err
	} else if p.cluster != nil {
		venue.Inner = p.cluster.Venue(t.game, venue.Workers)
	}

	progress, played := p.newMeter(), 0
	defer progress.close()
	venue.Progress = func(games int) {
		played += games
		progress.show(played, total, grouped(played)+" games")
	}
	watching, stopWatching := context.WithCancel(c.Context)
	defer stopWatching()
	go p.watchOutput(watching)

	err = work(venue)
	if err != nil && c.Err() != nil {
		partial, err = true, nil
	}
	// The games before a failure are worth keeping, but not at the cost of an old file.
	if out != nil && (err == nil || !replacing) {
		err = cmp.Or(err, out.Commit())
	}
	if errors.Is(err, syscall.EPIPE) && p.outputClosed() { // the records went to it
		p.interrupt()
		return true, nil
	}
	return partial, err
}

// contestInputs returns the paths that a contest may read.
func (p *program) contestInputs(c *urfave.Context) []string {
	openings, _ := names.SplitOpenings(c.String("openings"))
	return append(p.agentFiles(c.Args().Tail()...), openings)
}
