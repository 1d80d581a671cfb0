package cli

import (
	"cmp"
	"context"
	"errors"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/journal"
	"github.com/spar/spar/internal/names"
	"github.com/spar/spar/internal/records"
)

// playFlags say how games between agents are played.
func playFlags() []urfave.Flag {
	return append(clusterFlags(),
		depthFlag(),
		numberFlag("second-best", 0.0, 0, 1, "play the second-best move with chance `P`"),
		numberFlag("epsilon", 0.0, 0, 1, "play a random move with chance `P`"),
		textFlag("openings", names.Unseen,
			"begin games at random openings unseen in training, at start, after random:N plies, or at the lines of a `FILE`[,unseen]"),
		numberFlag("max-plies", 0, 1, games.PlyLimit, "draw a game after `N` plies, instead of the game's own limit"),
		textFlag("record", "", "write the games to a `FILE`, in the format of its extension or the game's usual one"),
		seedFlag(), workersFlag(), jsonFlag(),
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

func (p *program) contest(c *urfave.Context) (*contest, error) {
	game, err := p.game(c.Args().First())
	if err != nil {
		return nil, err
	}
	game = game.WithMaxPlies(get[int](c, "max-plies"))
	t := &contest{game: game, seed: uint64(get[int](c, "seed")), workers: get[int](c, "workers")}
	t.venue = arena.New(game, t.workers)
	for _, spec := range c.Args().Tail() {
		agent, err := p.agent(c, game, spec)
		if err != nil {
			return nil, err
		}
		t.agents = append(t.agents, agent)
	}
	if t.openings, err = arena.LoadOpenings(game, c.String("openings")); err != nil {
		return nil, refused(err)
	}
	if path, _ := names.SplitOpenings(c.String("openings")); names.IsOpeningsFile(path) {
		p.warnOfRejections(game, path)
	}
	p.warnOfFinished(t.openings)
	return t, nil
}

// warnOfFinished names the lines of a file of openings that end the game.
func (p *program) warnOfFinished(openings arena.Openings) {
	if warning := openings.Warning(); warning != "" {
		p.say("spar: warning: " + warning)
	}
}

// play lends work a venue that shows how many of some games have been played, and records them.
func (p *program) play(c *urfave.Context, t *contest, total int, work func(arena.Venue) error) (err error) {
	var local error
	for i := 0; c.IsSet("cluster") && local == nil && i < len(t.agents); i++ {
		_, local = t.agents[i].Pack()
	}
	if err := p.join(c, local); err != nil {
		return err
	} else if p.cluster != nil {
		t.venue = p.cluster.Venue(t.game)
	}
	var played arena.Outcomes
	progress := p.newMeter()
	defer progress.close()
	venue := &journal.Venue{Inner: t.venue, Workers: t.workers, Games: &played, Rest: func(bool) error {
		progress.show(len(played), total, grouped(len(played))+" games")
		return nil
	}}
	openingsFile, _ := names.SplitOpenings(c.String("openings"))
	inputs := []string{openingsFile}
	for _, spec := range c.Args().Tail() {
		name, _ := names.Split(spec)
		inputs = append(inputs, p.agents.File(name), names.Option(spec, "book"))
	}
	out, err := createRecords(t.game, c.String("record"), inputs)
	if err != nil {
		return err
	} else if out != nil {
		venue.Inner = recorder{t.venue, out}
		defer func() { err = errors.Join(err, out.Close()) }()
	}
	return work(venue)
}

// recorder is a venue that writes its games down.
type recorder struct {
	arena.Venue
	out *records.Writer
}

func (r recorder) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	for i := range matches {
		matches[i].Record = true
	}
	played, err := r.Venue.Play(ctx, matches...)
	for i, outcomes := range played {
		for n, game := range outcomes {
			if game.Transcript == nil { // an error came before its end
				continue
			}
			record := records.Record{Transcript: *game.Transcript, Event: "Spar", Result: new(game.Result())}
			record.Players[game.Side], record.Players[game.Side.Other()] = matches[i].A.Name, matches[i].B.Name
			outcomes[n].Transcript, err = nil, cmp.Or(err, r.out.Write(record))
		}
	}
	return played, err
}
